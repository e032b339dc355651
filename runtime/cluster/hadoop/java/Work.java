package hivesh;

import java.io.*;
import java.util.*;
import org.apache.hadoop.fs.*;

/** What the tasks of a vertex need to know. They find it in their batch's plan, by its place there. */
class Work implements Serializable {
    final int batch;
    final Vertex vertex;
    final long[] inputs; // the place of each task's
    /** The links that a task reads from files, each with the batch of its senders. The engine brings the rest. */
    final Map<Link, Integer> stored = new LinkedHashMap<>();
    /** The links along which the engine takes the vertex's rows. */
    final List<Route> routes = new ArrayList<>();
    long megabytes;
    transient long place;

    static class Route implements Serializable {
        final Link link;
        final String to;
        final int readers;

        Route(Link link, Vertex to) {
            this.link = link;
            this.to = to.name;
            readers = to.tasks.length;
        }
    }

    Work(int batch, Vertex vertex) {
        this.batch = batch;
        this.vertex = vertex;
        inputs = new long[vertex.tasks.length];
    }

    void write(FSDataOutputStream plan) throws IOException {
        for (int i = 0; i < inputs.length; i++) {
            inputs[i] = plan.getPos();
            Driver.writeFrame(plan, vertex.tasks[i].input);
        }
        place = plan.getPos();
        ObjectOutputStream out = new ObjectOutputStream(plan);
        out.writeObject(this);
        out.flush();
    }

    static Work read(FSDataInputStream plan, long place) throws IOException {
        plan.seek(place);
        try {
            return (Work) new ObjectInputStream(new BufferedInputStream(plan, Scratch.BUFFER)).readObject();
        } catch (ClassNotFoundException e) {
            throw new IOException(e);
        }
    }
}
