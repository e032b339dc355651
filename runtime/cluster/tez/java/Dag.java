package hivesh;

import java.io.IOException;
import java.util.*;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.*;
import org.apache.hadoop.yarn.api.records.*;
import org.apache.tez.client.*;
import org.apache.tez.dag.api.*;
import org.apache.tez.dag.api.client.*;
import org.apache.tez.dag.library.vertexmanager.InputReadyVertexManager;
import org.apache.tez.runtime.library.conf.*;
import org.apache.tez.runtime.library.partitioner.HashPartitioner;

/** The DAG of one statement. */
class Dag extends HadoopJob {
    static final String KEY = IntWritable.class.getName(), VALUE = BytesWritable.class.getName();
    static final long KILL_MILLIS = 10_000;

    final TezDriver tez;
    TezClient session;

    Dag(TezDriver tez) {
        super(tez);
        this.tez = tez;
    }

    @Override
    void run(Batch batch) throws Exception {
        Run run = new Run(batch);
        DAG dag = describe(run);
        boolean reusable = false;
        try {
            takeSession();
            tez.busy.add(this);
            try (DAGClient client = session.submitDAG(dag)) {
                try {
                    ApplicationId application = session.getAppMasterApplicationId();
                    batch.started(application.toString(), tez.trackingUrl(application),
                        HadoopDriver.command("yarn") + " application -kill " + application);
                    run.follow(millis -> succeeded(client.getDAGStatus(null, millis)));
                    reusable = true;
                } finally {
                    reusable = reusable || kill(client);
                }
            }
        } finally {
            if (reusable) {
                tez.idle.push(session);
            }
            tez.busy.remove(this);
            if (!reusable && session != null) {
                session.stop();
            }
        }
    }

    /** Waits for an idle session, or a new one. It passes over those that have timed out or were killed. */
    void takeSession() throws Exception {
        while (tez.idle.isEmpty() && tez.busy.stream().anyMatch(other -> other.ended)) { // its DAG is being killed
            checkEnded();
            Thread.sleep(20);
        }
        while ((session = tez.idle.poll()) != null && session.getAppMasterStatus() == TezAppMasterStatus.SHUTDOWN) {
            session.stop();
        }
        if (session == null) {
            session = tez.openSession();
        }
        for (TezAppMasterStatus status; (status = session.getAppMasterStatus()) != TezAppMasterStatus.READY; Thread.sleep(20)) {
            checkEnded();
            if (status == TezAppMasterStatus.SHUTDOWN) {
                throw new IOException("the session has ended: " + tez.yarn.getApplicationReport(session.getAppMasterApplicationId()).getDiagnostics());
            }
        }
    }

    static boolean succeeded(DAGStatus status) throws IOException {
        if (status.isCompleted() && status.getState() != DAGStatus.State.SUCCEEDED) {
            throw new IOException("the DAG has ended as " + status.getState() + ": " + String.join("\n", status.getDiagnostics()));
        }
        return status.isCompleted();
    }

    /** Reports whether the DAG has ended, so that its session can take another. */
    static boolean kill(DAGClient client) {
        try {
            client.tryKillDAG();
            return client.getDAGStatus(null, KILL_MILLIS).isCompleted();
        } catch (IOException | TezException e) {
            return false;
        }
    }

    DAG describe(Run run) throws IOException {
        Configuration conf = tez.conf;
        int asked = conf.getInt("hive.tez.container.size", -1);
        int container = asked > 0 ? asked : conf.getInt(TezConfiguration.TEZ_TASK_RESOURCE_MEMORY_MB, tez.containerMegabytes());
        for (Vertex vertex : run.batch.vertices) {
            Arrays.stream(vertex.links).filter(link -> run.batch.find(link.from) != null).forEach(link -> run.route(link, vertex));
        }
        run.writePlan(vertex -> HadoopDriver.childMegabytes(container));

        DAG dag = DAG.create((String) settings.getOrDefault("hive.query.name", run.batch.name));
        dag.setCredentials(tez.credentials()).addURIsForCredentials(Collections.singleton(run.plan.toUri())).addTaskLocalFiles(localFiles());
        for (Work work : run.works.values()) {
            ProcessorDescriptor processor = ProcessorDescriptor.create(Step.class.getName()).setUserPayload(Step.payload(conf, run.plan, work.place));
            dag.addVertex(org.apache.tez.dag.api.Vertex.create(work.vertex.name, processor, work.inputs.length, Resource.newInstance(container, 1))
                .setTaskLaunchCmdOpts(HadoopDriver.smallJvm(conf.get("hive.tez.java.opts")))
                .setLocationHint(VertexLocationHint.create(Arrays.stream(work.vertex.tasks).map(Dag::near).collect(Collectors.toList()))));
        }
        for (Work work : run.works.values()) {
            work.routes.stream().map(route -> route.to).distinct().forEach(to ->
                dag.addEdge(Edge.create(dag.getVertex(work.vertex.name), afterItsInputs(dag.getVertex(to)), edge(Step.broadcasts(work, to)))));
        }
        return dag;
    }

    /** A child takes in all its rows first, so its task waits for the senders' containers. Nor does Tez then change the count of tasks. */
    static org.apache.tez.dag.api.Vertex afterItsInputs(org.apache.tez.dag.api.Vertex reader) {
        return reader.setVertexManagerPlugin(VertexManagerPluginDescriptor.create(InputReadyVertexManager.class.getName()));
    }

    Map<String, LocalResource> localFiles() throws IOException {
        Map<String, LocalResource> local = new HashMap<>();
        local.put(tez.cachedBinary.getName(), tez.resource(tez.cachedBinary));
        local.put(tez.cachedJar.getName(), tez.resource(tez.cachedJar));
        for (String name : files) {
            local.put(name, tez.resource(tez.shippedPath(name)));
        }
        return local;
    }

    static TaskLocationHint near(Task task) {
        return TaskLocationHint.createTaskLocationHint(task.hosts.length == 0 ? null : new HashSet<>(Arrays.asList(task.hosts)), null);
    }

    /** The child puts its rows in order, so Tez need not sort. A key is the number of the task that reads the frame. */
    EdgeProperty edge(boolean broadcast) {
        if (broadcast) {
            return UnorderedKVEdgeConfig.newBuilder(KEY, VALUE).setFromConfiguration(tez.conf).build().createDefaultBroadcastEdgeProperty();
        }
        return UnorderedPartitionedKVEdgeConfig.newBuilder(KEY, VALUE, HashPartitioner.class.getName())
            .setFromConfiguration(tez.conf).build().createDefaultEdgeProperty();
    }
}
