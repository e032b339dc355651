package hivesh;

import java.io.*;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.InputSplit;

/** What one mapper does: a task of a vertex, or else it relays to the reducers what some tasks of an earlier job have kept. */
class Split extends InputSplit implements Writable {
    static final long RELAY = -1;

    long place; // of the task's work in the plan, or RELAY
    int task; // or the first sender
    int endSender, batch, vertex, partition, partitions;
    long length;
    String[] hosts = {};

    static Split ofTask(Work work, int task) {
        Split split = new Split();
        split.place = work.place;
        split.task = task;
        split.length = work.vertex.tasks[task].bytes;
        for (Link link : work.vertex.links) {
            split.length += link.bytes / work.inputs.length;
        }
        split.hosts = work.vertex.tasks[task].hosts;
        return split;
    }

    static Split ofRelay(Link link, int batch, int firstSender, int endSender) {
        Split split = new Split();
        split.place = RELAY;
        split.task = firstSender;
        split.endSender = endSender;
        split.batch = batch;
        split.vertex = link.from;
        split.partition = link.partition;
        split.partitions = link.partitions;
        split.length = link.bytes / link.senders * (endSender - firstSender);
        return split;
    }

    @Override
    public long getLength() {
        return length;
    }

    @Override
    public String[] getLocations() {
        return hosts;
    }

    @Override
    public void write(DataOutput out) throws IOException {
        out.writeLong(place);
        for (int number : new int[] {task, endSender, batch, vertex, partition, partitions}) {
            out.writeInt(number);
        }
    }

    @Override
    public void readFields(DataInput in) throws IOException {
        place = in.readLong();
        task = in.readInt();
        endSender = in.readInt();
        batch = in.readInt();
        vertex = in.readInt();
        partition = in.readInt();
        partitions = in.readInt();
    }
}
