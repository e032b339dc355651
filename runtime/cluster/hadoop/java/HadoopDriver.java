package hivesh;

import java.io.File;
import java.io.IOException;
import java.util.*;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.*;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.*;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;

/** What the drivers of Tez and MapReduce share: YARN, and a scratch folder that only the user can read. */
abstract class HadoopDriver extends Driver {
    static final Text KEY = new Text("hivesh.key");
    static final String BINARY = "hivesh";
    static final FsPermission PRIVATE = new FsPermission((short) 0700);
    /** The JVM of a task only moves bytes. The child gets the rest of the container. */
    static final int HEAP_MB = 256;

    Configuration conf;
    YarnClient yarn;
    FileSystem files;
    Path folder, cachedBinary, cachedJar;
    File jar;

    /** Returns the settings of the site files, and refuses those that name no cluster. */
    abstract Configuration configure(Map<String, String> settings) throws IOException;

    static Configuration load(Map<String, String> settings, String... resources) {
        Configuration conf = new JobConf(new YarnConfiguration());
        for (String resource : resources) {
            conf.addResource(resource);
        }
        settings.forEach(conf::set);
        prefer(conf, "dfs.client.block.write.locateFollowingBlock.initial.delay.ms", 20); // closing a small file waits so long
        prefer(conf, "dfs.client.block.write.locateFollowingBlock.retries", 10);
        prefer(conf, "yarn.client.application-client-protocol.poll-interval-ms", 50);
        prefer(conf, "yarn.resourcemanager.connect.max-wait.ms", 60_000); // and not a quarter of an hour
        return conf;
    }

    /** Replaces Hadoop's default, and not a choice of the site's or the user's. */
    static void prefer(Configuration conf, String name, Object value) {
        String[] sources = conf.getPropertySources(name);
        if (sources == null || sources[sources.length - 1].endsWith("-default.xml")) {
            conf.set(name, value.toString());
        }
    }

    /** Comes after a site's options for a JVM, which were made for a task that keeps its rows in the heap. */
    static String smallJvm(String options) {
        return (options == null ? "" : options) + " -Xms64m -Xmx" + HEAP_MB + "m -XX:CompressedClassSpaceSize=128m -XX:ReservedCodeCacheSize=64m";
    }

    /** Is for a site that names no size. */
    int containerMegabytes() {
        return Math.min(2048, conf.getInt(YarnConfiguration.RM_SCHEDULER_MAXIMUM_ALLOCATION_MB, 2048));
    }

    static long childMegabytes(long container) {
        return Math.max(container - HEAP_MB - Child.JVM_MB, 1);
    }

    @Override
    @SuppressWarnings("unchecked")
    void start(Map settings) throws Exception {
        String principal = (String) settings.remove("principal"), keytab = (String) settings.remove("keytab");
        conf = configure(settings);
        UserGroupInformation.setConfiguration(conf);
        if (keytab != null) {
            UserGroupInformation.loginUserFromKeytab(principal, keytab);
        }
        Path own = userFolder();
        jar = new File(HadoopDriver.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        cachedBinary = cache(binary, new Path(own, "hivesh-files/" + version + "/" + BINARY));
        cachedJar = cache(jar, new Path(own, "hivesh-files/" + jar.getParentFile().getName() + "/hivesh-driver.jar"));
        folder = new Path(own, "hivesh-" + UUID.randomUUID());
        files.mkdirs(folder, PRIVATE);
        yarn = YarnClient.createYarnClient();
        yarn.init(conf);
        yarn.start();
    }

    /** Is Hive's own: anybody may make a folder in the scratch folder, and each user has a private one. */
    Path userFolder() throws IOException {
        Path root = new Path(conf.get("hive.exec.scratchdir", "/tmp/hive"));
        files = root.getFileSystem(conf);
        root = files.makeQualified(root);
        if (!files.exists(root)) {
            FileSystem.mkdirs(files, root, new FsPermission((short) 0733));
        }
        String user = UserGroupInformation.getCurrentUser().getShortUserName();
        Path own = new Path(root, user);
        files.mkdirs(own, PRIVATE);
        String owner = files.getFileStatus(own).getOwner();
        if (!owner.equals(user)) {
            throw new IOException("the scratch folder " + own + " belongs to " + owner + ": set hive.exec.scratchdir to another");
        }
        return own;
    }

    /** A file that stays at one path, with one time, is fetched only once by each node. */
    Path cache(File file, Path path) throws IOException {
        if (!files.exists(path)) {
            Path draft = path.suffix("." + UUID.randomUUID());
            files.copyFromLocalFile(new Path(file.toURI()), draft);
            if (!files.rename(draft, path)) { // another shell was first
                files.delete(draft, false);
            }
        }
        return path;
    }

    @Override
    void ship(File file) throws IOException {
        files.copyFromLocalFile(new Path(file.toURI()), shippedPath(file.getName()));
    }

    Path shippedPath(String name) {
        return new Path(folder, "shipped/" + name);
    }

    /** YARN hands these to the containers, and shows them nowhere. */
    Credentials credentials() {
        Credentials credentials = new Credentials();
        credentials.addSecretKey(KEY, key);
        return credentials;
    }

    String trackingUrl(ApplicationId application) throws IOException, YarnException {
        return yarn.getApplicationReport(application).getTrackingUrl();
    }

    /** Names one of Hadoop's commands as Hive does. */
    static String command(String name) {
        String home = System.getenv("HADOOP_HOME");
        return home == null ? name : home + "/bin/" + name;
    }

    @Override
    void stop() throws Exception {
        if (folder != null) {
            files.delete(folder, true);
        }
    }
}
