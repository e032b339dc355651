package hivesh;

import java.io.IOException;
import java.util.*;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.*;
import org.apache.hadoop.yarn.api.records.*;
import org.apache.tez.client.TezClient;
import org.apache.tez.dag.api.*;

/** Runs each batch as one DAG. A session runs one DAG at a time, so there are as many as there were statements at once. */
public class TezDriver extends HadoopDriver {
    final Deque<TezClient> idle = new ConcurrentLinkedDeque<>();
    final Deque<Dag> busy = new ConcurrentLinkedDeque<>();

    public static void main(String[] args) throws IOException {
        new TezDriver().serve();
    }

    @Override
    Configuration configure(Map<String, String> settings) throws IOException {
        Configuration conf = load(settings, TezConfiguration.TEZ_SITE_XML);
        if (conf.get("tez.lib.uris") == null && !conf.getBoolean("tez.ignore.lib.uris", false)) {
            throw new IOException("tez.lib.uris is not set: name the folder of the cluster's tez-site.xml in TEZ_CONF_DIR");
        }
        prefer(conf, "tez.queue.name", conf.get("mapreduce.job.queuename"));
        // Tez's own defaults are for this JVM's release, which need not be the nodes'.
        prefer(conf, TezConfiguration.TEZ_AM_LAUNCH_CMD_OPTS, "-server");
        prefer(conf, TezConfiguration.TEZ_TASK_LAUNCH_CMD_OPTS, "-server");
        prefer(conf, "tez.am.client.heartbeat.timeout.secs", 120); // a session ends by itself if this JVM is killed
        prefer(conf, "tez.am.am-rm.heartbeat.interval-ms.max", 200);
        prefer(conf, "tez.task.get-task.sleep.interval-ms.max", 20);
        prefer(conf, "tez.dag.status.pollinterval-ms", 100);
        conf.setInt("tez.runtime.unordered.output.buffer.size-mb", HEAP_MB / 8);
        return conf;
    }

    @Override
    Job newJob() {
        return new Dag(this);
    }

    TezClient openSession() throws IOException, TezException {
        TezConfiguration own = new TezConfiguration(conf);
        own.set(TezConfiguration.TEZ_AM_STAGING_DIR, new Path(folder, "tez").toString());
        TezClient session = TezClient.create("HIVESH-" + UUID.randomUUID(), own, true);
        session.start();
        return session;
    }

    LocalResource resource(Path path) throws IOException {
        FileStatus file = files.getFileStatus(path);
        return LocalResource.newInstance(
            URL.fromPath(path), LocalResourceType.FILE, LocalResourceVisibility.PRIVATE, file.getLen(), file.getModificationTime());
    }

    @Override
    void stop() throws Exception {
        try {
            for (TezClient session : idle) {
                session.stop();
            }
        } finally {
            super.stop();
        }
    }
}
