package hivesh;

import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.attribute.FileAttribute;
import java.util.concurrent.TimeUnit;

/**
 * The hivesh process of one attempt. It ends when its input closes, so it cannot outlive this JVM.
 * frames.go, in package cluster, describes what it reads and writes.
 */
abstract class Child implements Runnable {
    static final int REPORT = -1, FAILURE = -2;
    static final int KEPT_ERROR_CHARS = 2000;
    /** What a JVM takes beside its heap. */
    static final long JVM_MB = 192L;

    /**
     * By default YARN kills a container for addresses that it has only reserved, and Starlark's library reserves 4 GiB as it
     * starts, unless it cannot. The child lifts this limit afterwards.
     */
    static final String FEW_ADDRESSES = "ulimit -S -v 3145728; ";

    Process process;
    File spill;
    DataOutputStream in;
    DataInputStream out;
    final StringBuffer errors = new StringBuffer();
    Thread errorReader;

    /** What next has read. */
    int partition;
    byte[] frame;

    /** Reports whether the attempt is over. It is called every moment while the child lives. */
    abstract boolean isOver();

    /** The child spills below scratch. megabytes is its share of its container, or 0 where there is none. */
    void start(File binary, File shipped, File scratch, long megabytes, byte[] key) throws IOException {
        spill = Files.createTempDirectory(scratch.toPath(), "hivesh-task-", new FileAttribute[0]).toFile();
        ProcessBuilder builder = new ProcessBuilder(new String[] {"/bin/sh", "-c", (megabytes > 0L ? FEW_ADDRESSES : "") + "exec \"$@\"", "sh",
            binary.getAbsolutePath(), "cluster-task", shipped.getAbsolutePath(), String.valueOf(megabytes)});
        builder.environment().put("TMPDIR", spill.getAbsolutePath());
        try {
            process = builder.start();
        } catch (IOException e) {
            delete(spill);
            throw e;
        }
        in = new DataOutputStream(new BufferedOutputStream(process.getOutputStream(), 1 << 16));
        out = new DataInputStream(process.getInputStream());
        errorReader = daemon(new Runnable() {
            public void run() {
                copyErrors();
            }
        });
        daemon(this);
        send(key, key.length);
    }

    static Thread daemon(Runnable work) {
        Thread thread = new Thread(work, "hivesh child");
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    /** Stops the child once the attempt is over. An interrupt would not wake a thread that waits for a pipe. */
    public void run() {
        try {
            while (!process.waitFor(50L, TimeUnit.MILLISECONDS)) {
                if (isOver()) {
                    process.destroy();
                    if (!process.waitFor(10L, TimeUnit.SECONDS)) {
                        process.destroyForcibly();
                    }
                }
            }
        } catch (InterruptedException e) {
            process.destroyForcibly();
        }
        delete(spill);
    }

    static void delete(File file) {
        File[] inside = Files.isSymbolicLink(file.toPath()) ? null : file.listFiles();
        for (int i = 0; inside != null && i < inside.length; i++) {
            delete(inside[i]);
        }
        file.delete();
    }

    void copyErrors() {
        BufferedReader lines = new BufferedReader(new InputStreamReader(process.getErrorStream(), StandardCharsets.UTF_8));
        try {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                if (line.contains("Starlark failed to allocate")) {
                    continue; // FEW_ADDRESSES causes this warning, which would pass for the cause of a failure
                }
                System.err.println(line);
                if (line.startsWith("FAILED: ") || line.startsWith("panic: ") || line.startsWith("fatal error: ")) {
                    errors.setLength(0); // what came before was a script's chatter
                }
                if (errors.length() < KEPT_ERROR_CHARS) {
                    errors.append(line).append(' ');
                }
            }
        } catch (IOException e) {
            // The child was stopped.
        }
    }

    IOException failure(IOException cause) {
        try {
            if (process.waitFor(1L, TimeUnit.SECONDS)) {
                errorReader.join(1000L);
                return new IOException("hivesh ended with status " + process.exitValue() + ". " + errors);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return cause;
    }

    /** Gives the child its task, which comes before its rows. */
    void assign(byte[] input, byte[] shared) throws IOException {
        send(input, input.length);
        try {
            in.write(shared);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    void send(byte[] frame, int length) throws IOException {
        try {
            in.writeInt(length);
            in.write(frame, 0, length);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    void endInput() throws IOException {
        try {
            in.writeInt(0);
            in.flush();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Reads a frame, and reports whether it holds rows. If not it is the report, and the last. */
    boolean next() throws IOException {
        try {
            partition = out.readInt();
            frame = Driver.readFrame(out);
        } catch (IOException e) {
            throw failure(e);
        }
        return partition >= 0;
    }
}
