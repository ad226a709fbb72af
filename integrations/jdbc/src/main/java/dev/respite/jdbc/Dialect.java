package dev.respite.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.respite.spi.RowStore;
import dev.respite.spi.RowStore.Row;
import dev.respite.spi.RowStore.Swap;
import dev.respite.spi.RowStore.Write;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * What differs between databases. Each gets a connection in auto-commit mode, and leaves no transaction open.
 *
 * <p>A server gets a whole swap as one request, commit included. So no lock is held across the network, where a process
 * that freezes or vanishes would keep it from all the others.
 */
abstract sealed class Dialect permits PostgreSql, MariaDb, Sqlite {
    static final String INSERT =
            "INSERT INTO respite_rows (app, row_key, version, content, expires_at, listed, change_number)";

    static final int DELETED_AT_ONCE = 1_000;

    /** The product's name. */
    final String name;

    /** An expression for the database's time in epoch milliseconds, by which rows expire. */
    final String now;

    Dialect(String name, String now) {
        this.name = name;
        this.now = now;
    }

    static Dialect of(DatabaseMetaData database) throws SQLException {
        String product = database.getDatabaseProductName();
        // MySQL's driver calls MariaDB MySQL.
        if (product.equals("MariaDB") || database.getDatabaseProductVersion().contains("MariaDB")) {
            return new MariaDb();
        }
        return switch (product) {
            case "PostgreSQL" -> new PostgreSql();
            case "SQLite" -> new Sqlite();
            default ->
                throw new SQLSyntaxErrorException(
                        "The database is " + product + ", and must be PostgreSQL, MariaDB or SQLite", "42000");
        };
    }

    /** Makes writes of which at least one has a value, as {@link RowStore#swap} does. */
    abstract Swap swap(Connection connection, String app, List<Write> writes) throws SQLException;

    /** What makes an {@link #INSERT} change the row that is in its way. */
    abstract String onDuplicate();

    /** Deletes up to {@link #DELETED_AT_ONCE} expired rows. */
    abstract Sql deleteExpired();

    List<Row> load(Connection connection, String app, List<String> keys) throws SQLException {
        return Sql.of("SELECT row_key, version, content")
                .add(fromLive(app, keys))
                .query(connection, Sql::row);
    }

    Sql fromLive(String app, List<String> keys) {
        return Sql.of("FROM respite_rows WHERE app = ? AND expires_at > " + now + " AND row_key IN", app)
                .addList(keys);
    }

    /** Compares the versions, and writes nothing. */
    Swap check(Connection connection, String app, List<Write> writes) throws SQLException {
        List<Row> current = load(connection, app, keys(writes));
        Map<String, Long> versions = current.stream().collect(toMap(Row::key, Row::version));
        return writes.stream().allMatch(w -> versions.getOrDefault(w.key(), RowStore.ABSENT) == w.expected())
                ? Swap.WRITTEN
                : Swap.conflict(current);
    }

    /** An insert of the writes that have values. An announced one gets the value of the expression as its number. */
    Sql insert(String app, List<Write> writes, String changeNumber) {
        Sql sql = Sql.of(INSERT);
        String separator = "VALUES";
        for (Write write : writes) {
            byte[] value = write.value();
            if (value != null) {
                sql.add(separator).add("(?, ?, ?, ?,", app, write.key(), write.version(), value);
                sql.add(now + " + ?, ?,", write.timeToLive().toMillis(), write.listed());
                sql.add(write.announced() ? changeNumber + ")" : "0)");
                separator = ",";
            }
        }
        return sql;
    }

    /** Ends a transaction that has failed, and returns its fault. */
    static SQLException rollBack(Connection connection, SQLException fault) {
        try {
            Sql.of("ROLLBACK").update(connection);
        } catch (SQLException e) {
            fault.addSuppressed(e);
        }
        return fault;
    }

    static List<String> keys(List<Write> writes) {
        return writes.stream().map(Write::key).toList();
    }

    static boolean announces(List<Write> writes) {
        return writes.stream().anyMatch(write -> write.value() != null && write.announced());
    }

    /** The resource, beside this class, that creates the table. */
    String schemaFile() {
        return name.toLowerCase(Locale.ROOT) + ".sql";
    }

    List<String> schema() {
        try (InputStream in = requireNonNull(Dialect.class.getResourceAsStream(schemaFile()))) {
            return List.of(new String(in.readAllBytes(), UTF_8).strip().split(";"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
