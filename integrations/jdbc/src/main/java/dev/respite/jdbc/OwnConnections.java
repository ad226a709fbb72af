package dev.respite.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Keeps the few connections that a store's threads have opened. They are used in turn, so that none idles out. */
final class OwnConnections implements Connections {
    private final JdbcUrl url;
    private final Duration patience;
    private final Queue<Connection> idle = new ConcurrentLinkedQueue<>();
    private volatile boolean closed;

    OwnConnections(JdbcUrl url, Duration patience) {
        this.url = url;
        this.patience = patience;
    }

    @Override
    public <T> T use(Work<T> work) throws SQLException {
        Connection kept = idle.poll();
        Connection connection = kept != null ? kept : open();
        boolean failed = true;
        try {
            T result = work.run(connection);
            failed = false;
            return result;
        } finally {
            idle.add(connection);
            // What broke one connection, such as a restart or a failover, has probably broken the others.
            if (failed || closed) {
                closeIdle();
            }
        }
    }

    private Connection open() throws SQLException {
        Connection connection = url.connect(patience);
        if (url.isSqlite() && !url.sets("journal_mode")) {
            useWriteAheadLog(connection);
        }
        return connection;
    }

    /**
     * With the log, readers do not hold up the writer, and a commit survives the death of its process without waiting
     * for the disk.
     */
    private void useWriteAheadLog(Connection connection) {
        try {
            String mode = Sql.of("PRAGMA journal_mode = WAL")
                    .query(connection, result -> result.getString(1))
                    .get(0);
            if (mode.equals("wal") && !url.sets("synchronous")) {
                Sql.of("PRAGMA synchronous = NORMAL").update(connection);
            }
        } catch (SQLException e) {
            // The file is read-only, or another process is making the same switch. It works in either mode.
        }
    }

    /** SQLite has one writer at a time, and gives each connection to {@code :memory:} a database of its own. */
    @Override
    public boolean isSingle() {
        return url.isSqlite();
    }

    @Override
    public void close() {
        closed = true;
        closeIdle();
    }

    private void closeIdle() {
        for (Connection connection = idle.poll(); connection != null; connection = idle.poll()) {
            try {
                connection.close();
            } catch (SQLException e) {
                // It was already broken.
            }
        }
    }
}
