package dev.respite.jdbc;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs requests on threads of its own, once the table exists. A transaction belongs to the thread that began it, so
 * nothing here can join a caller's, even through a data source that hands out the current transaction's connection.
 */
final class Database {
    private static final int THREADS = 4;

    /** The classes of SQLSTATE for a refused login, a missing database or schema, and a missing right. */
    private static final Set<String> BAD_SETTINGS = Set.of("28", "3D", "3F", "42");

    /** SQLite has no SQLSTATE. These are its errors for a file that cannot be opened or is no database. */
    private static final Set<String> BAD_FILE = Set.of("SQLITE_CANTOPEN", "SQLITE_NOTADB", "does not exist");

    /** A server without the TLS that MariaDB's or PostgreSQL's driver asks for. The SQLSTATE is that of an outage. */
    private static final Set<String> NO_TLS = Set.of("ssl not enabled in the server", "does not support SSL");

    /** The SQLSTATE of that error from PostgreSQL's driver, which translates all of its message but "SSL". */
    private static final String REJECTED = "08004";

    /** Something to do in the database. */
    interface Request<T> {
        T run(Connection connection, Dialect dialect) throws SQLException;
    }

    private final Connections connections;
    private final Duration patience;
    private final ScheduledThreadPoolExecutor workers;

    /** Apart from the workers, so that a backlog of swaps does not delay news of a block. */
    private final ScheduledThreadPoolExecutor poller;

    private volatile @Nullable Dialect dialect;
    private volatile boolean hasTable;

    /** Fails the first poll, so that a start is not held up a second time by the same silence. */
    private final AtomicBoolean silentAtStartup = new AtomicBoolean();

    Database(Connections connections, Duration patience) {
        this.connections = connections;
        this.patience = patience;
        workers = threads(connections.isSingle() ? 1 : THREADS);
        poller = connections.isSingle() ? workers : threads(1);
    }

    private static ScheduledThreadPoolExecutor threads(int count) {
        return new ScheduledThreadPoolExecutor(count, task -> {
            // It inherits no thread-local value, in which a framework may keep a transaction or a tenant.
            Thread thread = new Thread(null, task, "respite-jdbc", 0, false);
            thread.setDaemon(true);
            return thread;
        });
    }

    /**
     * Waits for the first attempt to connect and to create the table.
     *
     * @throws IllegalArgumentException only if the settings are at fault
     */
    void start() {
        try {
            run((connection, found) -> true)
                    .orTimeout(patience.toMillis(), MILLISECONDS)
                    .join();
        } catch (CompletionException e) {
            silentAtStartup.set(e.getCause() instanceof TimeoutException);
            Stream.<Throwable>iterate(e, Objects::nonNull, Throwable::getCause)
                    .filter(Database::blamesSettings)
                    .findFirst()
                    .ifPresent(fault -> {
                        throw new IllegalArgumentException(
                                "Cannot use the database with these settings: " + fault.getMessage());
                    });
        }
    }

    private static boolean blamesSettings(Throwable fault) {
        if (!(fault instanceof SQLException e)) {
            return fault instanceof IllegalArgumentException;
        }
        String state = e.getSQLState();
        String message = requireNonNullElse(e.getMessage(), "");
        if (state != null) {
            return BAD_SETTINGS.stream().anyMatch(state::startsWith)
                    || NO_TLS.stream().anyMatch(message::contains)
                    || (state.equals(REJECTED) && message.contains("SSL"));
        }
        return BAD_FILE.stream().anyMatch(message::contains);
    }

    <T> CompletableFuture<T> run(Request<T> request) {
        return schedule(workers, Duration.ZERO, request);
    }

    <T> CompletableFuture<T> poll(Duration delay, Request<T> request) {
        return silentAtStartup.getAndSet(false)
                ? CompletableFuture.failedFuture(overdue())
                : schedule(poller, delay, request);
    }

    private <T> CompletableFuture<T> schedule(ScheduledThreadPoolExecutor threads, Duration delay, Request<T> request) {
        CompletableFuture<T> result = new CompletableFuture<>();
        long deadline = System.nanoTime() + delay.plus(patience).toNanos();
        Runnable task = () -> {
            try {
                result.complete(runBefore(deadline, request));
            } catch (SQLException | RuntimeException | LinkageError e) {
                hasTable = false;
                result.completeExceptionally(e);
            }
        };
        try {
            var _ = threads.schedule(task, delay.toMillis(), MILLISECONDS);
        } catch (RejectedExecutionException e) {
            result.completeExceptionally(closed());
        }
        return result;
    }

    /** A request that has waited behind hung ones is dropped, since its sender has given up on it. */
    private <T> T runBefore(long deadline, Request<T> request) throws SQLException {
        if (workers.isShutdown()) {
            throw closed();
        }
        if (System.nanoTime() - deadline > 0) {
            throw overdue();
        }
        return connections.use(connection -> request.run(connection, prepare(connection)));
    }

    private SQLException overdue() {
        return new SQLTimeoutException("No connection within " + patience.toMillis() + " ms");
    }

    private static SQLException closed() {
        return new SQLException("The store is closed");
    }

    /** Looks for the table at first and after each fault, which may be that the table was dropped. */
    private Dialect prepare(Connection connection) throws SQLException {
        Dialect known = dialect;
        if (known == null) {
            known = Dialect.of(connection.getMetaData());
            dialect = known;
        }
        if (!hasTable && !findTable(connection)) {
            createTable(connection, known);
        }
        hasTable = true;
        return known;
    }

    /** A query, where CREATE IF NOT EXISTS would need a right that the application's user may not have. */
    private static boolean findTable(Connection connection) throws SQLException {
        try {
            Sql.of("SELECT change_number FROM respite_rows WHERE 1 = 0").query(connection, result -> true);
            return true;
        } catch (SQLException e) {
            if (connection.isClosed()) {
                throw e;
            }
            return false;
        }
    }

    private static void createTable(Connection connection, Dialect dialect) throws SQLException {
        try {
            for (String statement : dialect.schema()) {
                Sql.of(statement).update(connection);
            }
        } catch (SQLException e) {
            // Of two processes that create it at once, PostgreSQL fails one in spite of IF NOT EXISTS.
            if (!findTable(connection)) {
                throw new SQLException(
                        "The table respite_rows cannot be read or created (" + e.getMessage() + "). Its DDL is "
                                + "dev/respite/jdbc/" + dialect.schemaFile() + " in the respite-jdbc jar",
                        e.getSQLState());
            }
        }
    }

    /** Waits a moment for the requests that are running, so that their connections are closed when this returns. */
    void close() {
        workers.shutdown();
        poller.shutdown();
        try {
            var _ = workers.awaitTermination(500, MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        connections.close();
    }
}
