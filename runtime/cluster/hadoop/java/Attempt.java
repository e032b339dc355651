package hivesh;

import java.io.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.*;

/** One attempt at a task. An engine's subclass brings and takes the rows that pass within a batch. */
abstract class Attempt extends Child {
    /** Says that the statement is wrong, as the task's report tells the shell. Another attempt would be no use. */
    static class Refused extends IOException {
        Refused() {
            super("the statement has failed, and the shell shows why");
        }
    }

    final Thread thread = Thread.currentThread();
    volatile boolean over;
    Work work;
    int task;

    /** Sends the child the frames that the engine has for it. */
    abstract void receive() throws Exception;

    /** Gives the engine the frame that the child has just written, if a route takes it. */
    abstract void pass() throws Exception;

    /** Keeps the engine from taking a long task for a dead one. */
    abstract void heartbeat();

    @Override
    boolean isOver() {
        heartbeat();
        return over || thread.isInterrupted();
    }

    /** Runs in a container, which has the binary and the shipped files in its folder. */
    void runInContainer(Configuration conf, Path plan, long place, int task, byte[] key) throws Exception {
        File here = new File(".");
        run(Scratch.of(plan, conf), plan, place, task, new File(HadoopDriver.BINARY), here, here, key);
    }

    void run(Scratch scratch, Path plan, long place, int task, File binary, File shipped, File spills, byte[] key) throws Exception {
        this.task = task;
        byte[] input;
        try (FSDataInputStream in = scratch.files.open(plan)) {
            work = Work.read(in, place);
            in.seek(work.inputs[task]);
            input = Driver.readFrame(in);
        }
        try {
            start(binary, shipped, spills, work.megabytes, key);
            assign(input, work.vertex.shared);
            receive();
            for (Link link : work.stored.keySet()) {
                scratch.read(work.stored.get(link), link, task, (partition, frame) -> send(frame, frame.length));
            }
            endInput();
            leave(scratch);
        } catch (IOException e) {
            if (!over && !thread.isInterrupted()) {
                scratch.noteFailure(work.batch, e);
            }
            throw e;
        } finally {
            over = true;
        }
        if (partition == FAILURE) {
            throw new Refused();
        }
    }

    /** Every attempt gives the same rows, so it does not matter whether the engine accepts the one that is first here. */
    void leave(Scratch scratch) throws Exception {
        Path draft = scratch.newDraft(work.batch, ""), done = scratch.done(work.batch, work.vertex.id, task);
        try (FSDataOutputStream out = scratch.create(draft)) {
            while (next()) {
                pass();
                if (work.vertex.kept[partition]) {
                    out.writeInt(partition);
                    Driver.writeFrame(out, frame);
                }
            }
            out.writeInt(partition);
            long report = out.getPos();
            Driver.writeFrame(out, frame);
            out.writeLong(report);
        }
        if (!scratch.files.rename(draft, done)) {
            if (!scratch.files.exists(done)) {
                throw new IOException("cannot rename " + draft + " to " + done);
            } else if (partition == FAILURE) { // the shell has seen a success, and would not learn of this
                throw new IOException("a task that ran again has failed, although it succeeded before");
            }
            scratch.files.delete(draft, false);
        }
    }
}
