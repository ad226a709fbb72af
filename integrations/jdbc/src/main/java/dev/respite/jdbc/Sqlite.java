package dev.respite.jdbc;

import dev.respite.spi.RowStore.Swap;
import dev.respite.spi.RowStore.Write;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** A swap holds the file's one write lock, which the operating system frees if the process dies. */
final class Sqlite extends Dialect {
    Sqlite() {
        super("SQLite", "CAST((julianday('now') - 2440587.5) * 86400000 AS INTEGER)");
    }

    /** Threads take turns here, because SQLite waits for its lock by sleeping. */
    @Override
    synchronized Swap swap(Connection connection, String app, List<Write> writes) throws SQLException {
        Sql.of("BEGIN IMMEDIATE").update(connection);
        try {
            Swap swap = check(connection, app, writes);
            if (swap.written()) {
                write(connection, app, writes);
            }
            Sql.of("COMMIT").update(connection);
            return swap;
        } catch (SQLException e) {
            throw rollBack(connection, e);
        }
    }

    private void write(Connection connection, String app, List<Write> writes) throws SQLException {
        if (announces(writes)) {
            ChangeLog.advance(this, "WHERE TRUE").update(connection);
        }
        insert(app, writes, "(SELECT change_number " + ChangeLog.HEAD + ")")
                .add(onDuplicate())
                .add("version = excluded.version, content = excluded.content, expires_at = excluded.expires_at,")
                .add("listed = excluded.listed, change_number = max(change_number, excluded.change_number)")
                .update(connection);
    }

    @Override
    String onDuplicate() {
        return "ON CONFLICT (app, row_key) DO UPDATE SET";
    }

    @Override
    Sql deleteExpired() {
        return Sql.of("DELETE FROM respite_rows WHERE rowid IN")
                .add("(SELECT rowid FROM respite_rows WHERE expires_at <= " + now + " LIMIT " + DELETED_AT_ONCE + ")");
    }
}
