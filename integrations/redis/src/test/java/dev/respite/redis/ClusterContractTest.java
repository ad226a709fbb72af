package dev.respite.redis;

import static dev.respite.redis.Fixtures.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.limit.Store;
import dev.respite.testkit.RedisServer;
import io.lettuce.core.cluster.RedisClusterClient;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;

/** On three nodes. Each test's app has a name of its own, and so any slot. */
@NeedsRedis
class ClusterContractTest extends StoreContract {
    private static final List<RedisServer> NODES = new ArrayList<>();
    private static RedisClusterClient client;

    @AutoClose
    private final Stores stores = new Stores();

    @BeforeAll
    static void start() {
        int[] firstSlots = {0, 5461, 10_922, 16_384};
        for (int i = 0; i < 3; i++) {
            String bus = "" + RedisServer.freePort();
            RedisServer node = RedisServer.start("--cluster-enabled", "yes", "--cluster-port", bus);
            NODES.add(node);
            node.cli("CLUSTER", "ADDSLOTSRANGE", "" + firstSlots[i], "" + (firstSlots[i + 1] - 1));
            node.cli("CLUSTER", "SET-CONFIG-EPOCH", "" + (i + 1));
            NODES.subList(0, i).forEach(known -> known.cli("CLUSTER", "MEET", "127.0.0.1", "" + node.port(), bus));
        }
        NODES.forEach(
                node -> eventually(() -> assertThat(node.cli("CLUSTER", "INFO")).contains("cluster_state:ok")));
        client = RedisClusterClient.create(NODES.get(0).url());
    }

    @AfterAll
    static void shutDown() {
        if (client != null) {
            client.shutdown();
        }
        NODES.forEach(RedisServer::close);
    }

    @Override
    Store instance() {
        return stores.patient(RedisStore.builder(client));
    }
}
