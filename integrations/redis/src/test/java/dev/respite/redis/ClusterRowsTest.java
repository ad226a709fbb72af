package dev.respite.redis;

import dev.respite.contract.RowStoreContract;
import dev.respite.spi.RowStore;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;

@NeedsRedis
class ClusterRowsTest extends RowStoreContract {
    @AutoClose
    private static Cluster cluster;

    @BeforeAll
    static void start() {
        cluster = new Cluster();
    }

    @Override
    protected RowStore connect() {
        return RedisRows.connect(Server.of(cluster.client), "respite", Duration.ofSeconds(20));
    }
}
