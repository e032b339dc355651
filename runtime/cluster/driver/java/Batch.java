// These mirror the types of the same names in package cluster.
package hivesh;

import java.io.Serializable;

class Batch {
    final String request, name;
    final boolean local;
    final Vertex[] vertices;

    Batch(Request request) {
        this.request = request.id;
        name = request.text();
        local = request.number() != 0;
        vertices = new Vertex[request.number()];
        for (int i = 0; i < vertices.length; i++) {
            vertices[i] = new Vertex(request);
        }
    }

    /** Returns null for a vertex of an earlier batch. */
    Vertex find(int id) {
        for (int i = 0; i < vertices.length; i++) {
            if (vertices[i].id == id) {
                return vertices[i];
            }
        }
        return null;
    }

    /** Tells the shell that the cluster has taken the batch. */
    void started(String id, String url, String kill) {
        Driver.reply("started", request, Driver.bytes(id + "\n" + url + "\n" + kill));
    }
}

class Vertex implements Serializable {
    final int id, partitions;
    final String name;
    final byte[] shared;
    final Link[] links;
    final boolean[] kept;
    final transient Task[] tasks;

    Vertex(Request request) {
        id = request.number();
        partitions = request.number();
        name = request.text();
        shared = request.next();
        links = request.links();
        kept = new boolean[partitions];
        for (int n = request.number(); n > 0; n--) {
            kept[request.number()] = true;
        }
        tasks = new Task[request.number()];
        for (int i = 0; i < tasks.length; i++) {
            tasks[i] = new Task(request);
        }
    }
}

class Task {
    final byte[] input;
    final long bytes;
    final String[] hosts;

    Task(Request request) {
        input = request.next();
        bytes = request.size();
        hosts = request.texts();
    }
}

class Link implements Serializable {
    static final int BY_PARTITION = 0, BY_SENDER = 1, WHOLE = 2;

    final int kind, from, senders, partition, partitions, first;
    final long bytes;

    Link(Request request) {
        kind = request.number();
        from = request.number();
        senders = request.number();
        partition = request.number();
        partitions = request.number();
        first = request.number();
        bytes = request.size();
    }

    int partitionOf(int task) {
        return kind == BY_PARTITION ? partition + task : partition;
    }

    int firstSender(int task) {
        return kind == BY_SENDER ? task - first : 0;
    }

    /** Is firstSender if the link brings the task nothing. */
    int endSender(int task) {
        if (kind == BY_SENDER) {
            return task >= first && task < first + senders ? task - first + 1 : task - first;
        }
        return kind == WHOLE || task < partitions ? senders : 0;
    }

    boolean carries(int written) {
        return written >= partition && written < partition + partitions;
    }

    /** Returns the task that reads what a sender wrote to a partition, unless the link is WHOLE. */
    int reader(int sender, int written) {
        return kind == BY_SENDER ? first + sender : written - partition;
    }
}
