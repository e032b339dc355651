package hivesh;

import java.io.IOException;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToLongFunction;
import org.apache.hadoop.fs.*;

/** A statement whose plans, reports and kept rows pass through its scratch folder. */
abstract class HadoopJob extends Job {
    static final long POLL_MILLIS = 100;

    final HadoopDriver hadoop;
    final Map<Integer, Integer> batchOf = new ConcurrentHashMap<>(); // by vertex
    Scratch scratch;

    HadoopJob(HadoopDriver hadoop) {
        this.hadoop = hadoop;
    }

    /** A container takes longer to start than a split takes to read, so none is divided for the sake of idle cores. */
    @Override
    int begin() {
        scratch = new Scratch(hadoop.files, new Path(hadoop.folder, id));
        return 1;
    }

    @Override
    void read(String request, Link[] links, int task) throws Exception {
        for (Link link : links) {
            scratch.read(batchOf.get(link.from), link, task, (partition, frame) -> {
                checkEnded();
                Driver.reply("frame", request, frame);
            });
        }
    }

    void checkEnded() throws IOException {
        if (ended) {
            throw new IOException("the statement has ended");
        }
    }

    @Override
    void release() throws IOException {
        scratch.files.delete(scratch.folder, true);
    }

    /** Waits for a batch that the engine has. */
    interface Watch {
        /** Reports whether it has succeeded, after up to so long. It throws if it has failed. */
        boolean await(long millis) throws Exception;
    }

    /** A batch on its way. At first each task reads all its links from files. */
    class Run {
        final Batch batch;
        final int number;
        final Path plan;
        final Map<Integer, Work> works = new LinkedHashMap<>(); // by vertex
        final Set<String> reported = new HashSet<>();

        Run(Batch batch) {
            this.batch = batch;
            number = batch.vertices[0].id;
            plan = scratch.path(number, "plan");
            for (Vertex vertex : batch.vertices) {
                batchOf.put(vertex.id, number);
                Work work = new Work(number, vertex);
                works.put(vertex.id, work);
                for (Link link : vertex.links) {
                    work.stored.put(link, batchOf.get(link.from));
                }
            }
        }

        /** Has the engine carry a link from a vertex of this batch. */
        void route(Link link, Vertex to) {
            works.get(to.id).stored.remove(link);
            works.get(link.from).routes.add(new Work.Route(link, to));
        }

        /** Has the senders of a link within this batch leave its rows in their files. */
        void keep(Link link) {
            Arrays.fill(batch.find(link.from).kept, link.partition, link.partition + link.partitions, true);
        }

        /** Takes the size of the share of a container that each vertex's children get. */
        void writePlan(ToLongFunction<Vertex> megabytes) throws IOException {
            scratch.files.mkdirs(scratch.path(number, "done"));
            scratch.files.mkdirs(scratch.path(number, "drafts"));
            try (FSDataOutputStream out = scratch.create(plan)) {
                for (Work work : works.values()) {
                    work.megabytes = megabytes.applyAsLong(work.vertex);
                    work.write(out);
                }
            }
        }

        /** Passes on the tasks' reports until the batch has ended, or the statement has. */
        void follow(Watch watch) throws Exception {
            for (long pause = POLL_MILLIS; ; ) {
                checkEnded();
                boolean done;
                try {
                    done = watch.await(pause);
                } catch (Exception e) {
                    passReports();
                    Optional<String> cause = scratch.lastFailure(number);
                    throw cause.isPresent() ? new IOException(cause.get(), e) : e;
                }
                long start = System.nanoTime();
                passReports();
                if (done) {
                    return;
                }
                pause = Math.max(POLL_MILLIS, (System.nanoTime() - start) / 200_000); // the name node gets a sixth of the time
            }
        }

        void passReports() throws IOException {
            for (FileStatus done : scratch.files.listStatus(scratch.path(number, "done"))) {
                if (reported.add(done.getPath().getName())) {
                    report(scratch.report(done));
                }
            }
        }
    }
}
