package dev.respite.jdbc;

import dev.respite.spi.RowStore;
import dev.respite.spi.RowStore.Swap;
import dev.respite.spi.RowStore.Write;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/**
 * A swap is one compound statement. An app's swaps take turns by locking a row that is there for the purpose, since a row
 * that does not exist cannot be locked at every isolation level.
 */
final class MariaDb extends Dialect {
    MariaDb() {
        super("MariaDB", "(TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(3)) DIV 1000)");
    }

    @Override
    Swap swap(Connection connection, String app, List<Write> writes) throws SQLException {
        boolean written = transaction(app, writes)
                .query(connection, result -> result.getBoolean(1))
                .get(0);
        return written ? Swap.WRITTEN : Swap.conflict(load(connection, app, keys(writes)));
    }

    private Sql transaction(String app, List<Write> writes) {
        Sql sql = Sql.of("""
                BEGIN NOT ATOMIC
                DECLARE as_expected BOOLEAN;
                DECLARE next_number BIGINT;
                DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN ROLLBACK; RESIGNAL; END;
                START TRANSACTION;""")
                .add(INSERT + " VALUES (?, 'swap lock', 1, '', " + now + " + 86400000, FALSE, 0)", app)
                .add(onDuplicate() + " version = 1;");

        // Every row that is expected must be found, and every row that is found must have the version expected.
        List<Write> present = writes.stream()
                .filter(write -> write.expected() != RowStore.ABSENT)
                .toList();
        sql.add("SELECT COUNT(*) = ? AND COUNT(*) = COUNT(CASE", present.size()).add("WHEN FALSE THEN 1");
        present.forEach(write -> sql.add("WHEN version = ? AND row_key = ? THEN 1", write.expected(), write.key()));
        sql.add("END) INTO as_expected").add(fromLive(app, keys(writes))).add("; IF as_expected THEN");

        if (announces(writes)) {
            sql.add(ChangeLog.advance(this, "FROM DUAL"))
                    .add("; SELECT change_number INTO next_number " + ChangeLog.HEAD + ";");
        }
        return sql.add(insert(app, writes, "next_number")).add(onDuplicate()).add("""
                version = VALUES(version), content = VALUES(content), expires_at = VALUES(expires_at),
                listed = VALUES(listed), change_number = GREATEST(change_number, VALUES(change_number));
                END IF;
                COMMIT;
                SELECT as_expected;
                END""");
    }

    @Override
    String onDuplicate() {
        return "ON DUPLICATE KEY UPDATE";
    }

    @Override
    Sql deleteExpired() {
        return Sql.of("DELETE FROM respite_rows WHERE expires_at <= " + now + " ORDER BY expires_at LIMIT "
                + DELETED_AT_ONCE);
    }
}
