// The Java half of package driver: what is common to all engines. It moves bytes that it does not understand.
//
// Spark's own Janino compiles this folder too, so it has no generics, lambdas or try-with-resources.
// protocol.go describes the messages.
package hivesh;

import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.attribute.FileAttribute;
import java.util.*;

/** Serves one shell, until that closes its pipe or dies. */
abstract class Driver {
    static final long STOP_MILLIS = 30000L;
    static DataOutputStream replies;

    final Map jobs = new HashMap();
    int unreleased;

    File binary; // for the cluster's machines
    String version; // a hash of it
    File ownBinary; // for this machine
    byte[] key; // with which a child opens its program
    File shipped;

    /** Reaches the cluster. */
    abstract void start(Map settings) throws Exception;

    /** Takes a new file in the folder `shipped`. */
    abstract void ship(File file) throws Exception;

    abstract Job newJob();

    /** Ends what outlasts the jobs. */
    abstract void stop() throws Exception;

    void serve() throws IOException {
        DataInputStream requests = new DataInputStream(new BufferedInputStream(new FileInputStream(pipe(3)), 1 << 16));
        replies = new DataOutputStream(new BufferedOutputStream(new FileOutputStream(pipe(4), true), 1 << 16));
        shipped = Files.createTempDirectory("hivesh-shipped-", new FileAttribute[0]).toFile();
        try {
            while (true) {
                new Thread(new Request(this, requests)).start();
            }
        } finally {
            exit();
        }
    }

    /** Names a descriptor from the shell. In any other JVM, such as an executor, that number is one of its jars. */
    static File pipe(int descriptor) throws IOException {
        File pipe = new File("/dev/fd/" + descriptor);
        if (!pipe.exists() || pipe.isFile()) {
            throw new IOException("the JVM did not get the shell's descriptor " + descriptor);
        }
        return pipe;
    }

    void exit() {
        try {
            for (Iterator all = new ArrayList(jobs.keySet()).iterator(); all.hasNext(); ) {
                new Thread(new Ending(remove((String) all.next()))).start();
            }
            awaitJobs();
            stop();
        } catch (Throwable e) {
            e.printStackTrace();
        } finally {
            Child.delete(shipped);
            System.exit(0);
        }
    }

    synchronized Job add(String id) {
        Job job = newJob();
        job.id = id;
        job.driver = this;
        jobs.put(id, job);
        unreleased++;
        return job;
    }

    /** From now on the job takes no request. */
    synchronized Job remove(String id) {
        Job job = (Job) jobs.remove(id);
        job.ended = true;
        return job;
    }

    synchronized void released() {
        unreleased--;
        notifyAll();
    }

    synchronized void awaitJobs() throws InterruptedException {
        for (long end = System.currentTimeMillis() + STOP_MILLIS; unreleased > 0 && System.currentTimeMillis() < end; ) {
            wait(100L);
        }
    }

    static void reply(String verb, String id, byte[] body) {
        synchronized (replies) {
            try {
                replies.writeInt(3);
                writeFrame(replies, bytes(verb));
                writeFrame(replies, bytes(id));
                writeFrame(replies, body);
                replies.flush();
            } catch (IOException e) {
                // The shell has gone, which serve sees too.
            }
        }
    }

    static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    static byte[] readFrame(DataInput in) throws IOException {
        byte[] frame = new byte[in.readInt()];
        in.readFully(frame);
        return frame;
    }

    static void writeFrame(DataOutput out, byte[] frame) throws IOException {
        out.writeInt(frame.length);
        out.write(frame);
    }

    static String describe(Throwable e) {
        return e.getMessage() == null || e instanceof Error ? e.toString() : e.getMessage();
    }
}
