package hivesh;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.*;

/** The mapper and the reducer of every job. */
class Steps {
    static final String PLAN = "hivesh.plan", REDUCERS = "hivesh.plan.reducers", REDUCE_TASKS = "hivesh.plan.reducers.tasks";

    abstract static class Step extends Attempt {
        final TaskAttemptContext context;

        Step(TaskAttemptContext context) {
            this.context = context;
        }

        @Override
        void heartbeat() {
            context.progress();
        }

        void run(long place, int task) throws IOException {
            Configuration conf = context.getConfiguration();
            try {
                runInContainer(conf, new Path(conf.get(PLAN)), place, task, context.getCredentials().getSecretKey(HadoopDriver.KEY));
            } catch (Exception e) {
                throw new IOException(e.getMessage(), e);
            }
        }
    }

    static class Map extends Mapper<NullWritable, NullWritable, IntWritable, BytesWritable> {
        Context output;

        @Override
        public void run(Context context) throws IOException, InterruptedException {
            output = context;
            Split split = (Split) context.getInputSplit();
            if (split.place == Split.RELAY) {
                relay(split, context);
                return;
            }
            new Step(context) {
                @Override
                void receive() {}

                @Override
                void pass() throws IOException, InterruptedException {
                    for (Work.Route route : work.routes) {
                        if (route.link.carries(partition)) {
                            emit(route.link.reader(task, partition), frame);
                        }
                    }
                }
            }.run(split.place, split.task);
        }

        void emit(int reducer, byte[] frame) throws IOException, InterruptedException {
            output.write(new IntWritable(reducer), new BytesWritable(frame));
        }

        void relay(Split split, Context context) throws IOException, InterruptedException {
            Path plan = new Path(context.getConfiguration().get(PLAN));
            Scratch scratch = Scratch.of(plan, context.getConfiguration());
            for (int sender = split.task; sender < split.endSender; sender++) {
                scratch.read(scratch.done(split.batch, split.vertex, sender), split.partition, split.partition + split.partitions,
                    (partition, frame) -> emit(partition - split.partition, frame));
            }
        }
    }

    static class Reduce extends Reducer<IntWritable, BytesWritable, NullWritable, NullWritable> {
        boolean more; // there is a key that no task has read

        /** Runs the tasks whose numbers hash to this reducer. Their keys come in order. */
        @Override
        public void run(Context input) throws IOException, InterruptedException {
            Configuration conf = input.getConfiguration();
            more = input.nextKey();
            for (int i = input.getTaskAttemptID().getTaskID().getId(); i < conf.getInt(REDUCE_TASKS, 0); i += input.getNumReduceTasks()) {
                new Step(input) {
                    @Override
                    void receive() throws IOException, InterruptedException {
                        if (more && input.getCurrentKey().get() == task) {
                            for (BytesWritable frame : input.getValues()) {
                                send(frame.getBytes(), frame.getLength());
                            }
                            more = input.nextKey();
                        }
                    }

                    @Override
                    void pass() {}
                }.run(conf.getLong(REDUCERS, 0), i);
            }
        }
    }
}
