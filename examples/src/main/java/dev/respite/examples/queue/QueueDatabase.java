package dev.respite.examples.queue;

import com.github.kagkarlsson.scheduler.jdbc.AutodetectJdbcCustomization;
import com.github.kagkarlsson.scheduler.jdbc.JdbcCustomization;
import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import javax.sql.DataSource;

/** A table for db-scheduler on SQLite or PostgreSQL. Its name is new, so that it meets nothing else in the database. */
public final class QueueDatabase implements AutoCloseable {
    private final String table = "respite_demo_" + UUID.randomUUID().toString().substring(0, 8);
    private final HikariDataSource pool;

    /** Reads a time as db-scheduler writes it, which on SQLite is in a format of its own. */
    private final JdbcCustomization dialect;

    private QueueDatabase(String url) {
        pool = connect(url);
        dialect = new AutodetectJdbcCustomization(pool);
    }

    public static QueueDatabase create(String url) throws SQLException {
        QueueDatabase database = new QueueDatabase(url);
        database.execute("""
                CREATE TABLE %s (task_name TEXT, task_instance TEXT, task_data BYTEA, execution_time TIMESTAMPTZ NOT NULL,
                  picked BOOLEAN NOT NULL, picked_by TEXT, last_success TIMESTAMPTZ, last_failure TIMESTAMPTZ,
                  consecutive_failures INT, last_heartbeat TIMESTAMPTZ, version BIGINT NOT NULL,
                  PRIMARY KEY (task_name, task_instance))""");
        database.execute("CREATE INDEX %1$s_due ON %1$s (execution_time)");
        return database;
    }

    static HikariDataSource connect(String url) {
        HikariConfig settings = new HikariConfig();
        settings.setJdbcUrl(url);
        settings.setMaximumPoolSize(url.startsWith("jdbc:sqlite:") ? 1 : 4);
        return new HikariDataSource(settings);
    }

    public DataSource pool() {
        return pool;
    }

    public String table() {
        return table;
    }

    /** When the first job is due; nothing if the queue is empty. */
    public Optional<Instant> nextDue() throws SQLException {
        try (Connection connection = pool.getConnection();
                PreparedStatement select =
                        connection.prepareStatement("SELECT execution_time FROM " + table + " ORDER BY 1 LIMIT 1");
                ResultSet row = select.executeQuery()) {
            return row.next() ? Optional.of(dialect.getInstant(row, "execution_time")) : Optional.empty();
        }
    }

    /** The ids of the jobs that an instance has taken and not finished. */
    Set<String> pickedBy(String instance) throws SQLException {
        try (Connection connection = pool.getConnection();
                PreparedStatement select =
                        connection.prepareStatement("SELECT task_instance FROM " + table + " WHERE picked_by = ?")) {
            select.setString(1, instance);
            try (ResultSet rows = select.executeQuery()) {
                Set<String> ids = new HashSet<>();
                while (rows.next()) {
                    ids.add(rows.getString(1));
                }
                return ids;
            }
        }
    }

    private void execute(String sql) throws SQLException {
        try (Connection connection = pool.getConnection();
                PreparedStatement statement = connection.prepareStatement(sql.formatted(table))) {
            statement.execute();
        }
    }

    @Override
    public void close() throws SQLException {
        try (pool) {
            execute("DROP TABLE %s");
        }
    }
}
