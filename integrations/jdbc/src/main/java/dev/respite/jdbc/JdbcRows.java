package dev.respite.jdbc;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.respite.spi.RowStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Rows in one SQL table, which is polled for changes. */
final class JdbcRows implements RowStore {
    private static final Duration LEAST_PATIENCE = Duration.ofSeconds(5);
    private static final Duration POLL_INTERVAL = Duration.ofMillis(200);
    private static final Duration SWEEP_INTERVAL = Duration.ofMinutes(1);
    private static final int PAGE_SIZE = 2_000;

    private final Database database;
    private final AtomicLong nextSweep = new AtomicLong(System.nanoTime());

    private JdbcRows(Database database) {
        this.database = database;
    }

    /**
     * Waits for the first attempt to connect and to create the table. A database that is down is no error.
     *
     * @throws IllegalArgumentException if the database turns down the settings
     */
    static JdbcRows connect(Connections connections, Duration patience) {
        Database database = new Database(connections, patience);
        try {
            database.start();
        } catch (IllegalArgumentException e) {
            database.close();
            throw e;
        }
        return new JdbcRows(database);
    }

    /** How long the database may be silent before a connection is given up. Callers stop waiting sooner. */
    static Duration patience(Duration timeout) {
        return timeout.compareTo(LEAST_PATIENCE) > 0 ? timeout : LEAST_PATIENCE;
    }

    @Override
    public CompletionStage<List<Row>> load(String app, List<String> keys) {
        return keys.isEmpty()
                ? completedFuture(List.of())
                : database.run((connection, dialect) -> dialect.load(connection, app, keys));
    }

    @Override
    public CompletionStage<Swap> swap(String app, List<Write> writes) {
        return database.run((connection, dialect) -> swap(connection, dialect, app, writes));
    }

    private static Swap swap(Connection connection, Dialect dialect, String app, List<Write> writes)
            throws SQLException {
        if (writes.stream().allMatch(write -> write.value() == null)) {
            return dialect.check(connection, app, writes);
        }
        try {
            return dialect.swap(connection, app, writes);
        } catch (SQLException e) {
            String state = requireNonNullElse(e.getSQLState(), "");
            if (connection.isClosed() || state.startsWith("08")) {
                throw e;
            }
            // Nothing was written. A database that is read-only or full can still tell of a conflict.
            Swap checked = dialect.check(connection, app, writes);
            if (!checked.written()) {
                return checked;
            }
            // The loser of a deadlock, as with the deletion of expired rows, has only to try again.
            if (state.startsWith("40")) {
                return Swap.conflict(dialect.load(connection, app, Dialect.keys(writes)));
            }
            throw e;
        }
    }

    @Override
    public CompletionStage<Page> listed(String app, @Nullable String cursor) {
        return database.run((connection, dialect) -> {
            List<Row> rows = Sql.of("SELECT row_key, version, content FROM respite_rows")
                    .add("WHERE app = ? AND row_key > ?", app, requireNonNullElse(cursor, ""))
                    .add("AND listed AND expires_at > " + dialect.now + " ORDER BY row_key LIMIT " + PAGE_SIZE)
                    .query(connection, Sql::row);
            return new Page(
                    rows,
                    rows.size() < PAGE_SIZE ? null : rows.get(PAGE_SIZE - 1).key());
        });
    }

    @Override
    public CompletionStage<Changes> changes(@Nullable String cursor) {
        long due = nextSweep.get();
        long now = System.nanoTime();
        if (now - due >= 0 && nextSweep.compareAndSet(due, now + SWEEP_INTERVAL.toNanos())) {
            deleteExpired();
        }
        return database.poll(
                cursor == null ? Duration.ZERO : POLL_INTERVAL,
                (connection, dialect) -> ChangeLog.read(connection, dialect, cursor));
    }

    /** In parts, between which swaps get their turn. A fault leaves the rest for the next sweep. */
    private void deleteExpired() {
        var _ = database.run((connection, dialect) -> dialect.deleteExpired().update(connection))
                .thenAccept(deleted -> {
                    if (deleted == Dialect.DELETED_AT_ONCE) {
                        deleteExpired();
                    }
                });
    }

    @Override
    public void close() {
        database.close();
    }

    @Override
    public String name() {
        return "The database";
    }
}
