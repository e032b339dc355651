package hivesh;

import java.io.IOException;
import java.util.*;
import java.util.concurrent.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.TypeConverter;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;
import org.apache.hadoop.yarn.api.records.*;

/** Runs each batch as one job. Its last vertex is the reducers if there are others, and those are the mappers. */
public class MapReduceDriver extends HadoopDriver {
    public static void main(String[] args) throws IOException {
        new MapReduceDriver().serve();
    }

    @Override
    Configuration configure(Map<String, String> settings) throws IOException {
        Configuration conf = load(settings);
        if (!conf.get("mapreduce.framework.name").equals("yarn")) {
            throw new IOException("mapreduce.framework.name is not yarn: name the folder of the cluster's site files in HADOOP_CONF_DIR");
        }
        return conf;
    }

    @Override
    Job newJob() {
        return new Jobs(this);
    }
}

/** The jobs of one statement. */
class Jobs extends HadoopJob {
    static final String UBER = "mapreduce.job.ubertask.enable";
    static final long RELAY_BYTES = 256 << 20, UBER_BYTES = 1 << 30;
    /** The most tasks for which the application master needs no more heap than a task. */
    static final int FEW_TASKS = 100;

    Jobs(HadoopDriver hadoop) {
        super(hadoop);
    }

    @Override
    void run(Batch batch) throws Exception {
        Run run = new Run(batch);
        if (batch.local) {
            runHere(run);
        } else {
            runOnYarn(run);
        }
    }

    /** Is Hive's local mode, and its local task. The vertices take turns. */
    void runHere(Run run) throws Exception {
        for (Vertex vertex : run.batch.vertices) {
            Arrays.stream(vertex.links).filter(link -> run.batch.find(link.from) != null).forEach(run::keep);
        }
        run.writePlan(vertex -> 0);
        run.batch.started("", "", "");
        ExecutorService workers = Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors());
        try {
            for (Work work : run.works.values()) {
                Queue<Future<?>> tasks = new ArrayDeque<>();
                for (int i = 0; i < work.inputs.length; i++) {
                    int task = i;
                    tasks.add(workers.submit(() -> {
                        new LocalAttempt().run(scratch, run.plan, work.place, task, hadoop.ownBinary, hadoop.shipped, hadoop.shipped, hadoop.key);
                        return null;
                    }));
                }
                run.follow(millis -> awaitAll(tasks, millis));
            }
        } finally {
            workers.shutdownNow();
        }
    }

    static boolean awaitAll(Queue<Future<?>> tasks, long millis) throws InterruptedException, ExecutionException {
        try {
            for (; !tasks.isEmpty(); tasks.remove()) {
                tasks.element().get(millis, TimeUnit.MILLISECONDS);
            }
            return true;
        } catch (TimeoutException e) {
            return false;
        }
    }

    void runOnYarn(Run run) throws Exception {
        Vertex last = run.batch.vertices[run.batch.vertices.length - 1];
        List<Split> relays = connect(run, last);
        boolean reduces = run.works.size() > 1 || !relays.isEmpty();
        int reducers = reduces ? last.tasks.length : 0;
        int tasks = relays.size() + run.works.values().stream().mapToInt(work -> work.inputs.length).sum();
        JobConf conf = configure(tasks);
        run.writePlan(vertex ->
            HadoopDriver.childMegabytes(conf.getInt(reduces && vertex == last ? "mapreduce.reduce.memory.mb" : "mapreduce.map.memory.mb", 0)));
        List<Split> splits = new ArrayList<>(relays);
        for (Work work : run.works.values()) {
            for (int i = 0; i < work.inputs.length && !(reduces && work.vertex == last); i++) {
                splits.add(Split.ofTask(work, i));
            }
        }
        conf.set(Steps.PLAN, run.plan.toString());
        conf.setLong(Steps.REDUCERS, run.works.get(last.id).place);
        conf.setInt(Steps.REDUCE_TASKS, reducers);
        // Within a master, Hadoop gives each task one attempt. So a job that fails there runs again in containers.
        if (!fitsMaster(conf, splits, reducers) || !runJob(run, newJob(conf, run, Math.min(reducers, 1)), splits, true)) {
            conf.setBoolean(UBER, false);
            runJob(run, newJob(conf, run, reducers), splits, false);
        }
    }

    /** Hadoop runs only one reducer in an application master, so that one runs all our reducers' tasks. */
    static boolean fitsMaster(JobConf conf, List<Split> splits, int reducers) {
        return conf.getBoolean(UBER, false)
            && Math.max(splits.size(), reducers) <= conf.getInt("mapreduce.job.ubertask.maxmaps", 0)
            && splits.stream().mapToLong(Split::getLength).sum() <= conf.getLong("mapreduce.job.ubertask.maxbytes", 0);
    }

    /** Decides how each link reaches the last vertex, and returns the mappers that shuffle the rows of earlier jobs. */
    List<Split> connect(Run run, Vertex last) {
        List<Split> relays = new ArrayList<>();
        for (Link link : last.links) {
            boolean within = run.batch.find(link.from) != null;
            if (within && link.kind == Link.WHOLE) {
                run.keep(link); // a reducer starts when all mappers have ended
            } else if (within) {
                run.route(link, last);
            } else if (link.kind == Link.BY_PARTITION && link.partitions > 1) { // else each reducer would open every file
                int batch = run.works.get(last.id).stored.remove(link);
                long count = Math.min(link.bytes / RELAY_BYTES + 1, link.senders);
                for (long i = 0; i < count; i++) {
                    relays.add(Split.ofRelay(link, batch, (int) (i * link.senders / count), (int) ((i + 1) * link.senders / count)));
                }
            }
        }
        return relays;
    }

    @SuppressWarnings("unchecked")
    JobConf configure(int tasks) {
        JobConf conf = new JobConf(hadoop.conf);
        ((Map<String, String>) settings).forEach(conf::set);
        for (String side : new String[] {"mapreduce.map.", "mapreduce.reduce."}) {
            if (conf.getInt(side + "memory.mb", -1) <= 0) {
                conf.setInt(side + "memory.mb", hadoop.containerMegabytes());
            }
            conf.set(side + "java.opts", HadoopDriver.smallJvm(conf.get(side + "java.opts", conf.get("mapred.child.java.opts"))));
        }
        conf.setInt("mapreduce.task.io.sort.mb", HadoopDriver.HEAP_MB / 4);
        HadoopDriver.prefer(conf, "yarn.app.mapreduce.am.resource.mb", hadoop.containerMegabytes());
        HadoopDriver.prefer(conf, "yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms", 200);
        // A job that is over before a container would have started runs in its application master.
        HadoopDriver.prefer(conf, UBER, tasks <= FEW_TASKS);
        if (conf.get("mapreduce.job.ubertask.maxbytes") == null) {
            conf.setLong("mapreduce.job.ubertask.maxbytes", UBER_BYTES);
        }
        if (tasks <= FEW_TASKS) {
            String master = "yarn.app.mapreduce.am.command-opts";
            conf.set(master, HadoopDriver.smallJvm(conf.get(master)) + " -XX:TieredStopAtLevel=1");
        }
        return conf;
    }

    org.apache.hadoop.mapreduce.Job newJob(JobConf conf, Run run, int reducers) throws Exception {
        org.apache.hadoop.mapreduce.Job job = org.apache.hadoop.mapreduce.Job.getInstance(conf);
        if (job.getJobName().isEmpty()) {
            job.setJobName(run.batch.name);
        }
        job.setInputFormatClass(Splits.class);
        job.setMapperClass(Steps.Map.class);
        job.setMapOutputKeyClass(IntWritable.class); // the number of a reducer's task, which is its own hash
        job.setMapOutputValueClass(BytesWritable.class);
        job.setReducerClass(Steps.Reduce.class);
        job.setNumReduceTasks(reducers);
        job.setOutputFormatClass(NullOutputFormat.class);
        job.addFileToClassPath(hadoop.cachedJar);
        job.addCacheFile(hadoop.cachedBinary.toUri());
        for (String name : files) {
            job.addCacheFile(hadoop.shippedPath(name).toUri());
        }
        job.getCredentials().addAll(hadoop.credentials());
        return job;
    }

    /**
     * Reports whether the job has succeeded. It throws if the job was killed, or has failed without mayFail.
     * It asks YARN and not the job, which has only a history server to speak for it once it has ended.
     */
    boolean runJob(Run run, org.apache.hadoop.mapreduce.Job job, List<Split> splits, boolean mayFail) throws Exception {
        checkEnded();
        Splits.submit(job, splits);
        ApplicationId application = TypeConverter.toYarn(job.getJobID()).getAppId();
        try {
            run.batch.started(job.getJobID().toString(), hadoop.trackingUrl(application),
                HadoopDriver.command("mapred") + " job -kill " + job.getJobID());
            run.follow(millis -> {
                Thread.sleep(millis);
                ApplicationReport report = hadoop.yarn.getApplicationReport(application);
                FinalApplicationStatus status = report.getFinalApplicationStatus();
                if (status == FinalApplicationStatus.FAILED && !mayFail || status == FinalApplicationStatus.KILLED) {
                    throw new IOException(job.getJobID() + " has ended as " + status + ": " + report.getDiagnostics());
                }
                return status != FinalApplicationStatus.UNDEFINED;
            });
            return statusOf(application) == FinalApplicationStatus.SUCCEEDED;
        } finally {
            if (statusOf(application) == FinalApplicationStatus.UNDEFINED) {
                hadoop.yarn.killApplication(application);
                org.apache.hadoop.fs.Path staging = new org.apache.hadoop.fs.Path(job.getConfiguration().get("mapreduce.job.dir"));
                staging.getFileSystem(hadoop.conf).delete(staging, true); // a master that is killed does not
            }
        }
    }

    FinalApplicationStatus statusOf(ApplicationId application) throws Exception {
        return hadoop.yarn.getApplicationReport(application).getFinalApplicationStatus();
    }
}

class LocalAttempt extends Attempt {
    @Override
    void receive() {}

    @Override
    void pass() {}

    @Override
    void heartbeat() {}
}
