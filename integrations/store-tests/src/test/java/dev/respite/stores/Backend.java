package dev.respite.stores;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.respite.jdbc.JdbcStore;
import dev.respite.limit.Store;
import dev.respite.redis.RedisStore;
import dev.respite.testkit.DatabaseServer;
import dev.respite.testkit.MariaDbServer;
import dev.respite.testkit.PostgresServer;
import dev.respite.testkit.RedisServer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;

/** Where state is kept. A server starts when it is first needed, and ends with the JVM. */
@SuppressWarnings("ImmutableEnumChecker")
enum Backend {
    MEMORY,
    REDIS,
    POSTGRESQL,
    MARIADB,
    SQLITE;

    private RedisServer redis;
    private DatabaseServer database;

    static Store connect(String url, Duration timeout) {
        return url.startsWith("redis:")
                ? RedisStore.builder(url).timeout(timeout).build()
                : JdbcStore.builder(url).timeout(timeout).build();
    }

    /** The URL of a store with nothing in it. Skips the test if the server is not installed, except in CI. */
    String emptyStore(Path directory) {
        return switch (this) {
            case MEMORY -> "";
            case SQLITE -> "jdbc:sqlite:" + directory.resolve("respite.db");
            case REDIS -> {
                redis().cli("FLUSHALL");
                // A snapshot that an earlier test saved must not come back at a restart.
                redis.cli("SAVE");
                yield redis.url();
            }
            case POSTGRESQL, MARIADB -> database().newDatabase();
        };
    }

    RedisServer redis() {
        if (redis == null) {
            assumeInstalled(RedisServer.isInstalled());
            redis = RedisServer.start();
        }
        return redis;
    }

    private DatabaseServer database() {
        if (database == null) {
            assumeInstalled(this == POSTGRESQL ? PostgresServer.isInstalled() : MariaDbServer.isInstalled());
            // Only the servers are killed, not the machine, so commits need not wait for the disk.
            database = this == POSTGRESQL
                    ? PostgresServer.start("--fsync=off")
                    : MariaDbServer.start("--innodb-flush-log-at-trx-commit=2");
        }
        return database;
    }

    private void assumeInstalled(boolean installed) {
        assumeTrue(installed || Boolean.parseBoolean(System.getenv("CI")), this + " is not installed");
    }

    void loseData(String url) {
        if (this == REDIS) {
            redis.cli("FLUSHALL");
        } else {
            execute(url, "DELETE FROM respite_rows");
        }
    }

    /** Overwrites the content of every row with bytes that mean nothing. */
    void garbleRows(String url) {
        if (this == REDIS) {
            redis.cli("KEYS", "*:row:*").lines().forEach(key -> redis.cli("SET", key, "overwritten by hand"));
        } else {
            execute(url, "UPDATE respite_rows SET content = 'by hand', version = 7 WHERE row_key NOT LIKE '% %'");
        }
    }

    /** A URL by which the store can be read but not written, until this is closed. */
    record ReadOnly(String url, Runnable undo) implements AutoCloseable {
        @Override
        public void close() {
            undo.run();
        }
    }

    ReadOnly readOnly(String url) {
        return switch (this) {
            case MEMORY -> new ReadOnly(url, () -> {});
            case POSTGRESQL -> new ReadOnly(url + "&options=-c%20default_transaction_read_only=on", () -> {});
            case MARIADB -> new ReadOnly(url + "&sessionVariables=tx_read_only=1", () -> {});
            case SQLITE -> new ReadOnly(url.replace("sqlite:", "sqlite:file:") + "?mode=ro", () -> {});
            case REDIS -> {
                // A replica of itself, which never finds a master to copy.
                redis.cli("REPLICAOF", "127.0.0.1", "" + redis.port());
                yield new ReadOnly(url, () -> redis.cli("REPLICAOF", "NO", "ONE"));
            }
        };
    }

    /** Makes writes wait, while reads are answered, until the result is closed. */
    AutoCloseable holdUpWrites(String url) throws SQLException {
        if (this == REDIS) {
            redis.cli("CLIENT", "PAUSE", "60000", "WRITE");
            return () -> redis.cli("CLIENT", "UNPAUSE");
        }
        Connection connection = DriverManager.getConnection(url);
        try (Statement statement = connection.createStatement()) {
            statement.execute(
                    switch (this) {
                        case POSTGRESQL -> "BEGIN; LOCK respite_rows IN SHARE MODE";
                        case MARIADB -> "LOCK TABLES respite_rows READ";
                        default -> "BEGIN IMMEDIATE";
                    });
        }
        return connection;
    }

    /** Kills the server, which loses all on Redis and nothing in a database. A file has no server to kill. */
    void kill() {
        if (redis != null) {
            redis.kill();
        } else if (database != null) {
            database.kill();
        }
    }

    void restart() {
        if (redis != null) {
            redis.restart();
        } else if (database != null) {
            database.restart();
        }
    }

    boolean hasServer() {
        return this != MEMORY && this != SQLITE;
    }

    static void execute(String url, String sql) {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
