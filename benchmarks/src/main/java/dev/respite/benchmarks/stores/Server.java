package dev.respite.benchmarks.stores;

import com.zaxxer.hikari.HikariDataSource;
import dev.respite.jdbc.JdbcStore;
import dev.respite.limit.Store;
import dev.respite.redis.RedisStore;
import dev.respite.testkit.PostgresServer;
import dev.respite.testkit.RedisServer;
import io.github.bucket4j.distributed.proxy.ProxyManager;
import io.github.bucket4j.postgresql.Bucket4jPostgreSQL;
import io.github.bucket4j.redis.lettuce.Bucket4jLettuce;
import io.lettuce.core.RedisClient;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A server on loopback, as it is installed, and the two libraries' ways to it. */
abstract sealed class Server implements AutoCloseable {
    /** Long, so that a slow reply is measured, and not replaced by a local answer. */
    private static final Duration TIMEOUT = Duration.ofMinutes(1);

    final String name;
    private final List<Store> stores = new ArrayList<>();
    private final List<Runnable> clients = new ArrayList<>();

    private Server(String name) {
        this.name = name;
    }

    abstract Store connect();

    /** Bucket4j's store as one more instance has it, with a client or a pool of its own. */
    abstract ProxyManager<Long> bucket4j(int threads);

    @Override
    public abstract void close();

    /** Respite's store as one more instance has it. */
    Store store() {
        Store store = connect();
        stores.add(store);
        return store;
    }

    void closeLater(Runnable client) {
        clients.add(client);
    }

    void disconnectAll() {
        if (!stores.stream().allMatch(Store::isAvailable)) {
            throw new IllegalStateException(name + " became unavailable, so calls went on without it");
        }
        stores.forEach(Store::close);
        stores.clear();
        clients.forEach(Runnable::run);
        clients.clear();
    }

    /** With Bucket4j's compare-and-swap store on Lettuce. */
    static final class Redis extends Server {
        private final RedisServer server = RedisServer.start();

        Redis() {
            super("Redis");
        }

        @Override
        Store connect() {
            return RedisStore.builder(server.url()).timeout(TIMEOUT).build();
        }

        @Override
        ProxyManager<Long> bucket4j(int threads) {
            RedisClient client = RedisClient.create(server.url());
            closeLater(client::shutdown);
            return Bucket4jLettuce.casBasedBuilder(client)
                    .build()
                    .withMapper(
                            id -> ByteBuffer.allocate(Long.BYTES).putLong(id).array());
        }

        @Override
        public void close() {
            server.close();
        }
    }

    /** With Bucket4j's SELECT FOR UPDATE store, and a connection for each of its threads. Commits wait for the disk. */
    static final class Postgres extends Server {
        private final PostgresServer server = PostgresServer.start();

        Postgres() {
            super("PostgreSQL");
            server.execute("CREATE TABLE bucket (id BIGINT PRIMARY KEY, state BYTEA)");
        }

        @Override
        Store connect() {
            return JdbcStore.builder(server.url()).timeout(TIMEOUT).build();
        }

        @Override
        ProxyManager<Long> bucket4j(int threads) {
            HikariDataSource pool = new HikariDataSource();
            pool.setJdbcUrl(server.url());
            pool.setMaximumPoolSize(threads);
            closeLater(pool::close);
            return Bucket4jPostgreSQL.selectForUpdateBasedBuilder(pool).build();
        }

        @Override
        public void close() {
            server.close();
        }
    }
}
