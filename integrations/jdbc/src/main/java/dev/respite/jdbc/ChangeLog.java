package dev.respite.jdbc;

import dev.respite.spi.RowStore.Change;
import dev.respite.spi.RowStore.Changes;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the announced writes, and finds them by their numbers.
 *
 * <p>One row of the table, the head, holds the last number. A swap that announces raises it, and so keeps it locked until
 * it commits. Numbers therefore become visible in order, which those of a sequence would not: a reader that had seen 8
 * would miss a 7 that committed later. The head's version is random, and tells a reader that the table was emptied.
 */
final class ChangeLog {
    /** No other row has this key, since keys have no spaces. */
    static final String HEAD = "FROM respite_rows WHERE app = '' AND row_key = 'last change'";

    /** A reader that is further behind scans the listed rows instead. */
    private static final int MOST_CHANGES = 10_000;

    private record Position(long epoch, long number) {
        /** While there is no head, and a read-only database cannot make one. */
        static final Position NONE = new Position(0, 0);

        static Position parse(String cursor) {
            String[] parts = cursor.split(" ", 2);
            return new Position(Long.parseLong(parts[0]), Long.parseLong(parts[1]));
        }

        String cursor() {
            return epoch + " " + number;
        }
    }

    private ChangeLog() {}

    /**
     * Takes the next number, and makes the head if there is none.
     *
     * @param condition a WHERE clause, without which nothing happens
     */
    static Sql advance(Dialect dialect, String condition) {
        long epoch = ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE);
        return Sql.of(Dialect.INSERT)
                .add("SELECT '', 'last change', ?, ?, ?, FALSE, 1 " + condition, epoch, new byte[0], Long.MAX_VALUE)
                .add(dialect.onDuplicate() + " change_number = respite_rows.change_number + 1");
    }

    static Changes read(Connection connection, Dialect dialect, @Nullable String cursor) throws SQLException {
        Position head = head(connection);
        if (head.equals(Position.NONE)) {
            head = begin(connection, dialect);
        }
        Position seen = cursor == null ? head : Position.parse(cursor);
        if (seen.epoch() != head.epoch() || seen.number() >= head.number()) {
            return new Changes(List.of(), head.cursor(), !seen.equals(head));
        }
        List<Change> changes = Sql.of("SELECT app, row_key, version, content FROM respite_rows")
                .add("WHERE change_number > ? AND change_number <= ?", seen.number(), head.number())
                .add("AND row_key <> 'last change' AND expires_at > " + dialect.now + " LIMIT " + MOST_CHANGES)
                .query(connection, result -> new Change(result.getString("app"), Sql.row(result)));
        return new Changes(changes, head.cursor(), changes.size() == MOST_CHANGES);
    }

    private static Position begin(Connection connection, Dialect dialect) throws SQLException {
        try {
            advance(dialect, "WHERE TRUE").update(connection);
        } catch (SQLException readOnly) {
            // A database that takes no writes can still be read. Any other fault fails the next statement too.
        }
        return head(connection);
    }

    private static Position head(Connection connection) throws SQLException {
        List<Position> found = Sql.of("SELECT version, change_number " + HEAD)
                .query(connection, result -> new Position(result.getLong(1), result.getLong(2)));
        return found.isEmpty() ? Position.NONE : found.get(0);
    }
}
