package hivesh;

import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.*;

/** One message from the shell. They are made in their order, and each is served by a thread of its own. */
class Request implements Runnable {
    final Driver driver;
    final LinkedList fields = new LinkedList();
    final String verb, id;
    Job job;

    Request(Driver driver, DataInputStream in) throws IOException {
        this.driver = driver;
        for (int n = in.readInt(); n > 0; n--) {
            fields.add(Driver.readFrame(in));
        }
        verb = text();
        id = text();
        if (verb.equals("begin")) {
            job = driver.add(id);
        } else if (verb.equals("end")) {
            job = driver.remove(text());
        } else if (verb.equals("run") || verb.equals("read")) {
            job = (Job) driver.jobs.get(text());
        }
        if (job != null) {
            job.count(1);
        }
    }

    byte[] next() {
        return (byte[]) fields.removeFirst();
    }

    String text() {
        return new String(next(), StandardCharsets.UTF_8);
    }

    int number() {
        return Integer.parseInt(text());
    }

    long size() {
        return Long.parseLong(text());
    }

    String[] texts() {
        String[] texts = new String[number()];
        for (int i = 0; i < texts.length; i++) {
            texts[i] = text();
        }
        return texts;
    }

    Map settings() {
        Map settings = new HashMap();
        for (int n = number(); n > 0; n--) {
            settings.put(text(), text());
        }
        return settings;
    }

    Link[] links() {
        Link[] links = new Link[number()];
        for (int i = 0; i < links.length; i++) {
            links[i] = new Link(this);
        }
        return links;
    }

    public void run() {
        try {
            Driver.reply("done", id, Driver.bytes(serve()));
        } catch (Throwable e) {
            e.printStackTrace();
            Driver.reply(e instanceof Lost ? "lost" : "failed", id, Driver.bytes(Driver.describe(e)));
        }
        if (job != null) {
            job.count(-1);
        }
        if (verb.equals("end")) {
            new Ending(job).run();
        }
    }

    String serve() throws Exception {
        if (verb.equals("start")) {
            driver.binary = new File(text());
            driver.version = text();
            driver.ownBinary = new File(text());
            driver.key = next();
            driver.start(settings());
        } else if (verb.equals("begin")) {
            job.files = texts();
            job.settings = settings();
            return String.valueOf(job.begin());
        } else if (verb.equals("ship")) {
            ship();
        } else if (verb.equals("run")) {
            job.run(new Batch(this));
        } else if (verb.equals("read")) {
            job.read(id, links(), number());
        }
        return "";
    }

    void ship() throws Exception {
        File file = new File(driver.shipped, text());
        OutputStream out = new FileOutputStream(file);
        try {
            out.write(next());
        } finally {
            out.close();
        }
        file.setExecutable(true); // it may be a script
        driver.ship(file);
    }
}
