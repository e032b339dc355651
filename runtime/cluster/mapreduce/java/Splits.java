package hivesh;

import java.util.*;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.*;

/** Gives a job its splits. They hold no records: the child reads its own files. */
class Splits extends InputFormat<NullWritable, NullWritable> {
    static final ThreadLocal<List<Split>> submitted = new ThreadLocal<>();

    /** Hadoop asks for the splits in the thread that submits. */
    static void submit(org.apache.hadoop.mapreduce.Job job, List<Split> splits) throws Exception {
        submitted.set(splits);
        job.submit();
    }

    @Override
    public List<InputSplit> getSplits(JobContext context) {
        return new ArrayList<>(submitted.get());
    }

    @Override
    public RecordReader<NullWritable, NullWritable> createRecordReader(InputSplit split, TaskAttemptContext context) {
        return new RecordReader<NullWritable, NullWritable>() {
            @Override
            public void initialize(InputSplit split, TaskAttemptContext context) {}

            @Override
            public boolean nextKeyValue() {
                return false;
            }

            @Override
            public NullWritable getCurrentKey() {
                return NullWritable.get();
            }

            @Override
            public NullWritable getCurrentValue() {
                return NullWritable.get();
            }

            @Override
            public float getProgress() {
                return 0;
            }

            @Override
            public void close() {}
        };
    }
}
