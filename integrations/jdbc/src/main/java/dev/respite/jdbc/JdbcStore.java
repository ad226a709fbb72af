package dev.respite.jdbc;

import static java.util.Objects.requireNonNull;

import dev.respite.limit.Store;
import dev.respite.spi.RowStore;
import java.time.Duration;
import java.util.function.Function;
import javax.sql.DataSource;

/**
 * Keeps blocks and budgets in PostgreSQL, MariaDB or SQLite, for all guards of one name and across restarts.
 *
 * <p>It creates its one table, {@code respite_rows}, if that is missing, and deletes the rows that have expired. It works
 * on threads of its own, and so never in a caller's transaction. While the database is away, calls go on from local state;
 * what they learn is written back. One store serves any number of guards. Thread-safe.
 *
 * <pre>{@code
 * JdbcStore store = JdbcStore.connect("jdbc:sqlite:respite.db");
 * Guard guard = Guard.builder(Platforms.YOUTUBE).name("youtube").store(store).build();
 * }</pre>
 */
public final class JdbcStore extends Store {
    private JdbcStore(RowStore rows, Duration timeout) {
        super(rows, timeout);
    }

    /** A store with the default settings, as {@code builder(url).build()}. */
    public static JdbcStore connect(String url) {
        return builder(url).build();
    }

    /** A store with the default settings, as {@code builder(dataSource).build()}. */
    public static JdbcStore of(DataSource dataSource) {
        return builder(dataSource).build();
    }

    /**
     * For a store with connections of its own: one to SQLite, and up to five to a server.
     *
     * @param url a JDBC URL, with any user and password as its parameters. The driver must be on the class path
     * @throws IllegalArgumentException if the URL cannot be used. No error repeats the password
     */
    public static Builder builder(String url) {
        JdbcUrl parsed = new JdbcUrl(requireNonNull(url, "url"));
        return new Builder(patience -> new OwnConnections(parsed, patience));
    }

    /** For a store that borrows from your pool for each request, several times a second. The pool is never closed. */
    public static Builder builder(DataSource dataSource) {
        requireNonNull(dataSource, "dataSource");
        return new Builder(patience -> new BorrowedConnections(dataSource, patience));
    }

    /** The settings of a {@link JdbcStore}. */
    public static final class Builder {
        private final Function<Duration, Connections> connections;
        private Duration timeout = Duration.ofMillis(500);

        private Builder(Function<Duration, Connections> connections) {
            this.connections = connections;
        }

        /** How long a call waits for the database before it goes on from local state. The default is 500 ms. */
        public Builder timeout(Duration timeout) {
            if (timeout.compareTo(Duration.ofMillis(1)) < 0 || timeout.compareTo(Duration.ofMinutes(1)) > 0) {
                throw new IllegalArgumentException(
                        "The database timeout must be from 1 ms to 1 minute, not " + timeout);
            }
            this.timeout = timeout;
            return this;
        }

        /**
         * Connects. A database that is down is no error: the store keeps trying.
         *
         * @throws IllegalArgumentException if the database is of another kind or does not exist, turns down the password,
         *     or has no table and will not let one be created
         */
        public JdbcStore build() {
            Duration patience = JdbcRows.patience(timeout);
            return new JdbcStore(JdbcRows.connect(connections.apply(patience), patience), timeout);
        }
    }
}
