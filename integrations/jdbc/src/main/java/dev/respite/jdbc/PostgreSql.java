package dev.respite.jdbc;

import static java.util.Objects.requireNonNullElse;

import dev.respite.spi.RowStore.Row;
import dev.respite.spi.RowStore.Swap;
import dev.respite.spi.RowStore.Write;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * An app's swaps take turns by an advisory lock, since a row that does not exist cannot be locked. The statement after
 * the lock sees all that its last holder wrote.
 */
final class PostgreSql extends Dialect {
    /** The first half of the lock's key, which sets it apart from the application's own: "resp" in ASCII. */
    private static final int LOCK_SPACE = 0x72657370;

    /** The results of BEGIN and of the lock. */
    private static final int RESULTS_BEFORE_ROWS = 2;

    PostgreSql() {
        super("PostgreSQL", "(SELECT (extract(epoch FROM statement_timestamp()) * 1000)::bigint)");
    }

    @Override
    Swap swap(Connection connection, String app, List<Write> writes) throws SQLException {
        // With no conflict there is no result. After one there is a result for each write, empty if its row is missing.
        List<Optional<Row>> conflict;
        try {
            conflict = transaction(connection, app, writes)
                    .query(
                            connection,
                            RESULTS_BEFORE_ROWS,
                            result -> result.getObject("version") == null
                                    ? Optional.empty()
                                    : Optional.of(Sql.row(result)));
        } catch (SQLException e) {
            throw rollBack(connection, e);
        }
        return conflict.isEmpty()
                ? Swap.WRITTEN
                : Swap.conflict(conflict.stream().flatMap(Optional::stream).toList());
    }

    /** The writes travel as arrays, so that one prepared statement serves any number of them. */
    private Sql transaction(Connection connection, String app, List<Write> writes) throws SQLException {
        Sql sql = Sql.of("BEGIN ISOLATION LEVEL READ COMMITTED;")
                .add("SELECT pg_advisory_xact_lock(?, ?);", LOCK_SPACE, app.hashCode())
                .add(
                        """
                        WITH writes AS (
                          SELECT w.*, found.version AS found_version, found.content AS found_content
                          FROM unnest(?, ?, ?, ?, ?, ?, ?, ?)
                            AS w (row_key, expected, version, content, life, listed, announced, has_value)
                          LEFT JOIN LATERAL (
                            SELECT version, content FROM respite_rows
                            WHERE app = ? AND row_key = w.row_key AND expires_at > %s LIMIT 1) found ON TRUE),
                        conflicts AS (SELECT FROM writes WHERE coalesce(found_version, 0) <> expected),
                        """.formatted(now),
                        column(connection, "text", writes, Write::key),
                        column(connection, "int8", writes, Write::expected),
                        column(connection, "int8", writes, Write::version),
                        connection.createArrayOf(
                                "bytea",
                                writes.stream()
                                        .map(write -> requireNonNullElse(write.value(), new byte[0]))
                                        .toArray(byte[][]::new)),
                        column(
                                connection,
                                "int8",
                                writes,
                                write -> write.timeToLive().toMillis()),
                        column(connection, "bool", writes, Write::listed),
                        column(connection, "bool", writes, Write::announced),
                        column(connection, "bool", writes, write -> write.value() != null),
                        app);
        String changeNumber = "0";
        if (announces(writes)) {
            sql.add("head AS (")
                    .add(ChangeLog.advance(this, "WHERE NOT EXISTS (TABLE conflicts)"))
                    .add("RETURNING change_number),");
            changeNumber = "CASE WHEN announced THEN (TABLE head) ELSE 0 END";
        }
        return sql.add("""
                written AS (
                  %s
                  SELECT ?, row_key, version, content, %s + life, listed, %s
                  FROM writes WHERE has_value AND NOT EXISTS (TABLE conflicts)
                  %s version = excluded.version, content = excluded.content, expires_at = excluded.expires_at,
                    listed = excluded.listed, change_number = greatest(respite_rows.change_number, excluded.change_number))
                SELECT row_key, found_version AS version, found_content AS content FROM writes WHERE EXISTS (TABLE conflicts);
                COMMIT""".formatted(INSERT, now, changeNumber, onDuplicate()), app);
    }

    private static Object column(Connection connection, String type, List<Write> writes, Function<Write, ?> part)
            throws SQLException {
        return connection.createArrayOf(type, writes.stream().map(part).toArray());
    }

    @Override
    String onDuplicate() {
        return "ON CONFLICT (app, row_key) DO UPDATE SET";
    }

    /** There is no index on the expiry, with which each write of a busy row would leave a dead entry in every index. */
    @Override
    Sql deleteExpired() {
        return Sql.of("DELETE FROM respite_rows WHERE (app, row_key) IN (SELECT app, row_key FROM respite_rows")
                .add("WHERE expires_at <= " + now + " LIMIT " + DELETED_AT_ONCE + " FOR UPDATE SKIP LOCKED)");
    }
}
