package hivesh;

import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.*;
import org.apache.hadoop.fs.FileSystem;

/**
 * The folder of one statement. As in Hive, it holds the plans, and the rows that outlast a job.
 *
 * <pre>
 * B/plan     the tasks and vertices of the batch whose first vertex is B
 * B/done/T   what the first attempt at a task to finish has left. T is VERTEX-TASK
 * B/drafts/  what attempts are writing, and why some have failed
 * </pre>
 *
 * A task leaves its kept frames and its report as its child wrote them, and then the report's place in eight bytes.
 */
class Scratch {
    static final int BUFFER = 1 << 16;
    static final String FAILURE = ".failure";

    /** Takes the frames of a file. */
    interface Sink {
        void take(int partition, byte[] frame) throws IOException, InterruptedException;
    }

    final FileSystem files;
    final Path folder;

    Scratch(FileSystem files, Path folder) {
        this.files = files;
        this.folder = folder;
    }

    static Scratch of(Path plan, Configuration conf) throws IOException {
        return new Scratch(plan.getFileSystem(conf), plan.getParent().getParent());
    }

    Path path(int batch, String name) {
        return new Path(folder, batch + "/" + name);
    }

    Path done(int batch, int vertex, int task) {
        return path(batch, "done/" + vertex + "-" + task);
    }

    Path newDraft(int batch, String suffix) {
        return path(batch, "drafts/" + UUID.randomUUID() + suffix);
    }

    /** Makes no folder, so an attempt that outlives its statement leaves nothing. */
    FSDataOutputStream create(Path path) throws IOException {
        return files.createNonRecursive(path, false, BUFFER, files.getDefaultReplication(path), files.getDefaultBlockSize(path), null);
    }

    /** Reads the frames that a task has kept, of the partitions from first and before end. */
    void read(Path done, int first, int end, Sink sink) throws IOException, InterruptedException {
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(files.open(done), BUFFER))) {
            for (int partition; (partition = in.readInt()) >= 0; ) {
                if (partition >= first && partition < end) {
                    sink.take(partition, Driver.readFrame(in));
                } else {
                    org.apache.hadoop.io.IOUtils.skipFully(in, in.readInt());
                }
            }
        }
    }

    /** Reads what a link brings to one task, from a vertex of the given batch. */
    void read(int batch, Link link, int task, Sink sink) throws IOException, InterruptedException {
        int partition = link.partitionOf(task);
        for (int sender = link.firstSender(task); sender < link.endSender(task); sender++) {
            read(done(batch, link.from, sender), partition, partition + 1, sink);
        }
    }

    byte[] report(FileStatus done) throws IOException {
        try (FSDataInputStream in = files.open(done.getPath())) {
            in.seek(done.getLen() - Long.BYTES);
            in.seek(in.readLong());
            return Driver.readFrame(in);
        }
    }

    /** An engine's own account of a failure buries the cause, or lacks it. */
    void noteFailure(int batch, Throwable failure) {
        try (OutputStream out = create(newDraft(batch, FAILURE))) {
            out.write(Driver.bytes(Driver.describe(failure)));
        } catch (IOException e) {
            failure.addSuppressed(e);
        }
    }

    Optional<String> lastFailure(int batch) throws IOException {
        Optional<FileStatus> last = Arrays.stream(files.listStatus(path(batch, "drafts"), path -> path.getName().endsWith(FAILURE)))
            .max(Comparator.comparingLong(FileStatus::getModificationTime));
        if (!last.isPresent()) {
            return Optional.empty();
        }
        byte[] text = new byte[(int) last.get().getLen()];
        try (FSDataInputStream in = files.open(last.get().getPath())) {
            in.readFully(text);
        }
        return Optional.of(new String(text, StandardCharsets.UTF_8));
    }
}
