package dev.respite.jdbc;

import dev.respite.spi.RowStore.Row;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;

/** A statement and its parameters, put together piece by piece. */
final class Sql {
    private final StringBuilder text = new StringBuilder();
    private final List<Object> parameters = new ArrayList<>();

    /** Turns the current row of a result into a value. */
    interface Reader<T> {
        T read(ResultSet result) throws SQLException;
    }

    static Sql of(String text, Object... parameters) {
        return new Sql().add(text, parameters);
    }

    Sql add(String more, Object... values) {
        text.append(more).append('\n');
        Collections.addAll(parameters, values);
        return this;
    }

    Sql add(Sql more) {
        return add(more.text.toString(), more.parameters.toArray());
    }

    /** Adds {@code (?, ?, ...)}. */
    Sql addList(Collection<?> values) {
        return add("(" + String.join(", ", Collections.nCopies(values.size(), "?")) + ")", values.toArray());
    }

    /** Returns how many rows it changed. */
    int update(Connection connection) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(text.toString())) {
            execute(statement);
            return statement.getUpdateCount();
        }
    }

    <T> List<T> query(Connection connection, Reader<T> reader) throws SQLException {
        return query(connection, 0, reader);
    }

    /** Reads one result of a text that is several statements, after skipping the results before it. */
    <T> List<T> query(Connection connection, int skipped, Reader<T> reader) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(text.toString())) {
            execute(statement);
            for (int i = 0; i < skipped; i++) {
                statement.getMoreResults();
            }
            try (ResultSet result = statement.getResultSet()) {
                List<T> values = new ArrayList<>();
                while (result.next()) {
                    values.add(reader.read(result));
                }
                return values;
            }
        }
    }

    private void execute(PreparedStatement statement) throws SQLException {
        for (int i = 0; i < parameters.size(); i++) {
            statement.setObject(i + 1, parameters.get(i));
        }
        statement.execute();
    }

    static Row row(ResultSet result) throws SQLException {
        return new Row(result.getString("row_key"), result.getLong("version"), result.getBytes("content"));
    }
}
