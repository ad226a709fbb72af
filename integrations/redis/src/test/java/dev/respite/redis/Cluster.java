package dev.respite.redis;

import static dev.respite.redis.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.testkit.RedisServer;
import io.lettuce.core.RedisURI;
import io.lettuce.core.cluster.RedisClusterClient;
import java.util.ArrayList;
import java.util.List;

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
        nodes.forEach(
                node -> eventually(() -> assertThat(node.cli("CLUSTER", "INFO")).contains("cluster_state:ok")));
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

    RedisServer ownerOf(String key) {
        return nodes.stream()
                .filter(node -> !node.cli("EXISTS", key).contains("MOVED"))
                .findFirst()
                .orElseThrow();
    }

    @Override
    public void close() {
        client.shutdown();
        nodes.forEach(RedisServer::close);
    }
}
