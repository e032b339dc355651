package hivesh;

import java.io.*;
import java.util.*;
import org.apache.spark.*;
import org.apache.spark.rdd.RDD;
import org.apache.spark.util.Utils;
import scala.Tuple2;
import scala.collection.JavaConverters;
import scala.reflect.ClassTag;
import scala.reflect.ClassTag$;

/** The (partition, frame) pairs that a vertex's children write. */
class Stage extends RDD {
    static final ClassTag ANY = ClassTag$.MODULE$.AnyRef();

    final Vertex vertex; // Spark broadcasts a stage, so this reaches each executor once
    final HashMap inputs;
    final Reports reports;
    final String binary;
    final long megabytes;

    Stage(SparkDriver driver, Vertex vertex, HashMap inputs, Reports reports) {
        super(driver.spark.sc(), JavaConverters.asScalaBuffer(new ArrayList(inputs.values())).toList(), ANY);
        this.vertex = vertex;
        this.inputs = inputs;
        this.reports = reports;
        binary = driver.binary.getName();
        megabytes = driver.taskMegabytes;
    }

    public Partition[] getPartitions() {
        Partition[] shares = new Partition[vertex.tasks.length];
        for (int i = 0; i < shares.length; i++) {
            shares[i] = new Share(i, vertex.tasks[i].input);
        }
        return shares;
    }

    public scala.collection.immutable.Seq getPreferredLocations(Partition share) {
        return JavaConverters.asScalaBuffer(Arrays.asList((Object[]) vertex.tasks[share.index()].hosts)).toList();
    }

    static scala.collection.Iterator open(ShuffleDependency shuffle, Link link, int task, TaskContext context) {
        int first = link.firstSender(task), end = link.endSender(task), partition = link.partitionOf(task);
        if (first == end) {
            return JavaConverters.asScalaIterator(Collections.emptyIterator());
        }
        return SparkEnv.get().shuffleManager().getReader(shuffle.shuffleHandle(), first, end, partition, partition + 1,
            context, context.taskMetrics().createTempShuffleReadMetrics()).read();
    }

    public scala.collection.Iterator compute(Partition share, TaskContext context) {
        SparkChild child = new SparkChild(context, reports);
        try {
            child.start(new File(SparkFiles.get(binary)), new File(SparkFiles.getRootDirectory()),
                new File(Utils.getLocalDir(SparkEnv.get().conf())), megabytes, Keys.fetch());
            child.assign(((Share) share).input, vertex.shared);
            for (int i = 0; i < vertex.links.length; i++) {
                Link link = vertex.links[i];
                scala.collection.Iterator frames =
                    open((ShuffleDependency) inputs.get(Integer.valueOf(link.from)), link, share.index(), context);
                while (frames.hasNext()) {
                    byte[] frame = (byte[]) ((Tuple2) frames.next())._2();
                    child.send(frame, frame.length);
                }
            }
            child.endInput();
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
        return JavaConverters.asScalaIterator(new Pairs(child));
    }
}

class Share implements Partition {
    final int index;
    final byte[] input;

    Share(int index, byte[] input) {
        this.index = index;
        this.input = input;
    }

    public int index() {
        return index;
    }

    // Scala's compiler would add this to a class with the trait.
    public boolean org$apache$spark$Partition$$super$equals(Object other) {
        return this == other;
    }
}

class SparkChild extends Child {
    final TaskContext context;
    final Reports reports;

    SparkChild(TaskContext context, Reports reports) {
        this.context = context;
        this.reports = reports;
    }

    boolean isOver() {
        return context.isInterrupted() || context.isCompleted();
    }
}

class Pairs implements Iterator {
    final SparkChild child;
    boolean waiting, reported;

    Pairs(SparkChild child) {
        this.child = child;
    }

    public boolean hasNext() {
        if (!waiting && !reported) {
            try {
                waiting = child.next();
            } catch (IOException e) {
                throw new UncheckedIOException(e.getMessage(), e);
            }
            if (!waiting) {
                reported = true;
                child.reports.add(child.frame);
            }
        }
        return waiting;
    }

    public Object next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        waiting = false;
        return new Tuple2(Integer.valueOf(child.partition), child.frame);
    }
}
