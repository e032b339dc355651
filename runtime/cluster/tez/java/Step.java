package hivesh;

import java.io.*;
import java.util.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.*;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.tez.common.TezUtils;
import org.apache.tez.dag.api.UserPayload;
import org.apache.tez.runtime.api.*;
import org.apache.tez.runtime.library.api.*;

/** The processor of every vertex. */
public class Step extends AbstractLogicalIOProcessor {
    static final String PLAN = "hivesh.plan", PLACE = "hivesh.plan.place";

    volatile boolean aborted;

    public Step(ProcessorContext context) {
        super(context);
    }

    /** A container may lack the site files, so it is told how to reach the plan. */
    static UserPayload payload(Configuration conf, Path plan, long place) throws IOException {
        Configuration own = new Configuration(false);
        conf.getValByRegex("^(fs\\.defaultFS|dfs\\.(nameservices|ha\\.namenodes|namenode\\.rpc-address|client\\.|data\\.transfer|encrypt).*)").forEach(own::set);
        own.set(PLAN, plan.toString());
        own.setLong(PLACE, place);
        return TezUtils.createUserPayloadFromConf(own);
    }

    /** Tez has one edge between two vertices. It broadcasts if every link along it is WHOLE. */
    static boolean broadcasts(Work from, String to) {
        return from.routes.stream().allMatch(route -> !route.to.equals(to) || route.link.kind == Link.WHOLE);
    }

    @Override
    public void run(Map<String, LogicalInput> inputs, Map<String, LogicalOutput> outputs) throws Exception {
        Map<String, KeyValueWriter> writers = new HashMap<>();
        for (String to : outputs.keySet()) {
            outputs.get(to).start();
            writers.put(to, (KeyValueWriter) outputs.get(to).getWriter());
        }
        for (LogicalInput input : inputs.values()) {
            input.start();
        }
        Attempt attempt = new Attempt() {
            @Override
            void receive() throws Exception {
                for (LogicalInput input : inputs.values()) {
                    for (KeyValueReader frames = (KeyValueReader) input.getReader(); frames.next(); ) {
                        BytesWritable frame = (BytesWritable) frames.getCurrentValue();
                        send(frame.getBytes(), frame.getLength());
                    }
                }
            }

            @Override
            void pass() throws IOException {
                for (Work.Route route : work.routes) {
                    if (route.link.carries(partition)) {
                        boolean whole = route.link.kind == Link.WHOLE;
                        int first = whole ? 0 : route.link.reader(task, partition);
                        int copies = whole && !broadcasts(work, route.to) ? route.readers : 1;
                        for (int reader = first; reader < first + copies; reader++) {
                            writers.get(route.to).write(new IntWritable(reader), new BytesWritable(frame));
                        }
                    }
                }
            }

            @Override
            void heartbeat() {
                getContext().notifyProgress();
                over |= aborted;
            }
        };
        Configuration conf = new Configuration();
        conf.addResource(TezUtils.createConfFromUserPayload(getContext().getUserPayload()));
        try {
            attempt.runInContainer(conf, new Path(conf.get(PLAN)), conf.getLong(PLACE, 0), getContext().getTaskIndex(),
                UserGroupInformation.getCurrentUser().getCredentials().getSecretKey(HadoopDriver.KEY));
        } catch (Attempt.Refused e) {
            getContext().reportFailure(TaskFailureType.FATAL, e, e.getMessage());
        }
    }

    @Override
    public void abort() {
        aborted = true;
    }

    @Override
    public void initialize() {}

    @Override
    public void handleEvents(List<Event> events) {}

    @Override
    public void close() {}
}
