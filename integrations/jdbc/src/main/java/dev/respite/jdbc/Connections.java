package dev.respite.jdbc;

import java.sql.Connection;
import java.sql.SQLException;

/** Where a store's connections come from. */
sealed interface Connections permits OwnConnections, BorrowedConnections {
    /** Something to do with a connection. */
    interface Work<T> {
        T run(Connection connection) throws SQLException;
    }

    /** Does the work on a connection that is in auto-commit mode, and that gives up on a silent server. */
    <T> T use(Work<T> work) throws SQLException;

    /** Whether only one connection should be in use at a time. */
    boolean isSingle();

    void close();
}
