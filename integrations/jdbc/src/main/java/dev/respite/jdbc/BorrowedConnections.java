package dev.respite.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.time.Duration;
import javax.sql.DataSource;

/** Borrows a connection from the application's pool for each request, and gives it back as it was. */
record BorrowedConnections(DataSource dataSource, Duration patience) implements Connections {
    @Override
    public <T> T use(Work<T> work) throws SQLException {
        try (Connection connection = dataSource.getConnection()) {
            boolean autoCommit = connection.getAutoCommit();
            int timeout = replaceTimeout(connection, (int) patience.toMillis());
            connection.setAutoCommit(true);
            try {
                return work.run(connection);
            } finally {
                if (!connection.isClosed()) {
                    connection.setAutoCommit(autoCommit);
                    replaceTimeout(connection, timeout);
                }
            }
        }
    }

    private static int replaceTimeout(Connection connection, int millis) throws SQLException {
        try {
            int before = connection.getNetworkTimeout();
            connection.setNetworkTimeout(Runnable::run, millis);
            return before;
        } catch (SQLFeatureNotSupportedException e) {
            return 0;
        }
    }

    @Override
    public boolean isSingle() {
        return false;
    }

    @Override
    public void close() {}
}
