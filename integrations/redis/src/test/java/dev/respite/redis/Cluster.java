package dev.respite.redis;

import dev.respite.testkit.RedisServer;
import io.lettuce.core.RedisURI;
import io.lettuce.core.cluster.RedisClusterClient;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** A Redis Cluster of three masters, and a client of it. */
final class Cluster implements AutoCloseable {
    private static final int[] FIRST_SLOTS = {0, 5461, 10_922, 16_384};

    final List<RedisServer> nodes = new ArrayList<>();
    final RedisClusterClient client;

    Cluster() {
        for (int i = 0; i < 3; i++) {
            RedisServer node = addNode();
            node.cli("CLUSTER", "ADDSLOTSRANGE", "" + FIRST_SLOTS[i], "" + (FIRST_SLOTS[i + 1] - 1));
        }
        nodes.forEach(node -> await(node, "cluster_state:ok", "CLUSTER", "INFO"));
        client = RedisClusterClient.create(
                nodes.stream().map(node -> RedisURI.create(node.url())).toList());
    }

    RedisServer addNode() {
        String bus = "" + RedisServer.freePort();
        RedisServer node =
                RedisServer.start("--cluster-enabled", "yes", "--cluster-port", bus, "--repl-diskless-sync-delay", "0");
        node.cli("CLUSTER", "SET-CONFIG-EPOCH", "" + (nodes.size() + 1));
        nodes.forEach(known -> known.cli("CLUSTER", "MEET", "127.0.0.1", "" + node.port(), bus));
        nodes.add(node);
        return node;
    }

    /** Repeats a command until its reply has the text. */
    static void await(RedisServer node, String text, String... command) {
        for (int tries = 0; !node.cli(command).contains(text); tries++) {
            if (tries == 2_000) {
                throw new AssertionError("No " + text + " in " + node.cli(command));
            }
            LockSupport.parkNanos(20_000_000);
        }
    }

    @Override
    public void close() {
        client.shutdown();
        nodes.forEach(RedisServer::close);
    }
}
