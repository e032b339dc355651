package hivesh;

import java.util.*;

/** The vertices of one statement. */
abstract class Job {
    String id;
    Driver driver;
    Map settings;
    String[] files; // the shipped ones that its tasks need
    volatile boolean ended;
    int requests; // that are being served

    /** Returns how many tasks are worth running at once. */
    abstract int begin() throws Exception;

    /** Runs a batch. It stops the tasks, and returns, soon after the job has ended. */
    abstract void run(Batch batch) throws Exception;

    /** Sends the shell, under a request's ID, what the links bring to one task. */
    abstract void read(String request, Link[] links, int task) throws Exception;

    /** Is called once the job has ended, for an engine whose run does not look. */
    void cancel() {}

    /** Frees the rows. No request is being served. */
    abstract void release() throws Exception;

    void report(byte[] report) {
        Driver.reply("report", id, report);
    }

    synchronized void count(int change) {
        requests += change;
        notifyAll();
    }

    synchronized void awaitRequests() throws InterruptedException {
        while (requests > 0) {
            wait();
        }
    }
}

class Ending implements Runnable {
    final Job job;

    Ending(Job job) {
        this.job = job;
    }

    public void run() {
        try {
            job.cancel();
            job.awaitRequests();
            job.release();
        } catch (Throwable e) {
            e.printStackTrace();
        } finally {
            job.driver.released();
        }
    }
}

/** Says that rows have gone with the machine that held them. */
class Lost extends Exception {
    Lost(Throwable cause) {
        super(Driver.describe(cause), cause);
    }
}
