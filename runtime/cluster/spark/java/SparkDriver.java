package hivesh;

import java.io.File;
import java.util.*;
import org.apache.spark.*;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.rdd.ShuffledRDD;
import org.apache.spark.shuffle.FetchFailedException;
import org.apache.spark.util.AccumulatorV2;
import scala.Tuple2;
import scala.concurrent.Await;
import scala.concurrent.Awaitable;
import scala.concurrent.duration.Duration;

/** Is one Spark application. */
public class SparkDriver extends Driver {
    static final long OVERHEAD_MB_PER_CORE = 1536L;
    static SparkDriver current;

    JavaSparkContext spark;
    long taskMegabytes;

    public static void main(String[] args) throws Exception {
        current = new SparkDriver();
        current.serve();
    }

    void start(Map settings) {
        SparkConf conf = new SparkConf();
        for (Iterator all = settings.keySet().iterator(); all.hasNext(); ) {
            String name = (String) all.next();
            conf.set(name, (String) settings.get(name));
        }
        conf.setIfMissing("spark.log.level", "WARN").setIfMissing("spark.executor.syncLogLevel.enabled", "true");
        conf.setIfMissing("spark.security.credentials.hive.enabled", "false"); // no task asks a metastore
        conf.set("spark.plugins", Keys.class.getName() + "," + conf.get("spark.plugins", ""));
        sizeTasks(conf);
        spark = new JavaSparkContext(conf);
        ship(binary);
        spark.sc().addSparkListener(new Farewell());
    }

    /** Where executors are containers, the children share what those have beside the heap. */
    void sizeTasks(SparkConf conf) {
        String master = conf.get("spark.master"), overhead = "spark.executor.memoryOverhead";
        if (master.startsWith("spark://") || master.startsWith("local")) {
            return;
        }
        int cores = conf.getInt("spark.executor.cores", 1);
        conf.setIfMissing(overhead, String.valueOf(cores * OVERHEAD_MB_PER_CORE));
        String size = conf.get(overhead).trim();
        long megabytes = size.matches("\\d+") ? Long.parseLong(size) : conf.getSizeAsMb(overhead);
        taskMegabytes = Math.max((megabytes - Child.JVM_MB) / cores, 1L);
    }

    void ship(File file) {
        spark.addFile(file.toURI().toString());
    }

    Job newJob() {
        return new SparkJob(this);
    }

    void stop() {
        // Spark's shutdown hook ends the application, and so its executors.
    }
}

/** Ends the driver if the master ends the application, so that the next statement starts another. */
class Farewell extends org.apache.spark.scheduler.SparkListener implements Runnable {
    public void onApplicationEnd(org.apache.spark.scheduler.SparkListenerApplicationEnd end) {
        new Thread(this).start(); // the shutdown hook waits for the listeners' thread
    }

    public void run() {
        Child.delete(SparkDriver.current.shipped);
        System.exit(0);
    }
}

/** Each vertex is a shuffle map stage, so Spark can run it again when its output is lost. */
class SparkJob extends Job {
    final SparkDriver application;
    final JavaSparkContext spark;
    final HashMap shuffles = new HashMap();
    Reports reports;

    SparkJob(SparkDriver application) {
        this.application = application;
        spark = application.spark;
    }

    int begin() {
        reports = new Reports(id);
        spark.sc().register(reports);
        return spark.sc().defaultParallelism();
    }

    synchronized ShuffleDependency shuffle(int vertex) {
        return (ShuffleDependency) shuffles.get(Integer.valueOf(vertex));
    }

    void run(Batch batch) throws Exception {
        Awaitable stage = submit(batch.vertices[0]);
        batch.started(spark.sc().applicationId(), "", "");
        Await.result(stage, (Duration) Duration.Inf());
    }

    synchronized Awaitable submit(Vertex vertex) {
        if (ended) {
            throw new IllegalStateException("the statement has ended");
        }
        HashMap inputs = new HashMap();
        for (int i = 0; i < vertex.links.length; i++) {
            inputs.put(Integer.valueOf(vertex.links[i].from), shuffle(vertex.links[i].from));
        }
        spark.setJobGroup(id, vertex.name, true);
        spark.setCallSite(vertex.name);
        RDD rows = new Stage(application, vertex, inputs, reports);
        RDD shuffled = new ShuffledRDD(rows, new HashPartitioner(vertex.partitions), Stage.ANY, Stage.ANY, Stage.ANY);
        ShuffleDependency shuffle = (ShuffleDependency) shuffled.dependencies().head();
        shuffles.put(Integer.valueOf(vertex.id), shuffle);
        return spark.sc().submitMapStage(shuffle);
    }

    /** Fetches straight from the executors, so that no limit on a task's result applies. */
    void read(String request, Link[] links, int task) throws Exception {
        TaskContext context = TaskContext$.MODULE$.empty();
        try {
            for (int i = 0; i < links.length; i++) {
                scala.collection.Iterator frames = Stage.open(shuffle(links[i].from), links[i], task, context);
                while (frames.hasNext() && !ended) {
                    Driver.reply("frame", request, (byte[]) ((Tuple2) frames.next())._2());
                }
            }
        } catch (Exception e) {
            throw e instanceof FetchFailedException ? (Exception) new Lost(e) : e;
        } finally {
            context.markTaskCompleted(scala.Option.empty()); // frees the buffers of a fetch that was cut short
        }
    }

    synchronized void cancel() {
        spark.cancelJobGroup(id);
    }

    void release() {
        if (spark.sc().cleaner().isEmpty()) {
            return;
        }
        ContextCleaner cleaner = (ContextCleaner) spark.sc().cleaner().get();
        for (Iterator all = shuffles.values().iterator(); all.hasNext(); ) {
            cleaner.doCleanupShuffle(((ShuffleDependency) all.next()).shuffleId(), false);
        }
    }
}

/** Takes a task's report to the shell. Spark merges only those of successful attempts, and before their job ends. */
class Reports extends AccumulatorV2 {
    final String job;
    volatile byte[] report;

    Reports(String job) {
        this.job = job;
    }

    public boolean isZero() {
        return report == null;
    }

    public AccumulatorV2 copy() {
        Reports copy = new Reports(job);
        copy.report = report;
        return copy;
    }

    public void reset() {
        report = null;
    }

    public void add(Object value) {
        report = (byte[]) value;
    }

    public void merge(AccumulatorV2 other) {
        if (!other.isZero()) {
            Driver.reply("report", job, ((Reports) other).report);
        }
    }

    public Object value() {
        return job;
    }
}
