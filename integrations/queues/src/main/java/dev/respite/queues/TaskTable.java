package dev.respite.queues;

import com.github.kagkarlsson.scheduler.serializer.Serializer;
import com.github.kagkarlsson.scheduler.task.Execution;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import javax.sql.DataSource;

/**
 * Changes the data of a running execution, for which db-scheduler has no method. The row's version stays as it is. The
 * scheduler raises it when it takes an execution for dead, so a worker that was only slow can then start no more steps.
 */
final class TaskTable {
    private static final String ROW = " WHERE task_name = ? AND task_instance = ? AND version = ?";

    private final DataSource dataSource;
    private final String table;
    private final Serializer serializer;
    private volatile boolean serializerChecked;

    TaskTable(DataSource dataSource, String table, Serializer serializer) {
        this.dataSource = dataSource;
        this.table = table;
        this.serializer = serializer;
    }

    void save(Execution execution, JobData data) {
        try (Connection connection = dataSource.getConnection();
                PreparedStatement update =
                        connection.prepareStatement("UPDATE " + table + " SET task_data = ?" + ROW)) {
            if (!serializerChecked) {
                checkSerializer(connection, execution);
            }
            update.setBytes(1, serializer.serialize(data));
            setRow(update, 2, execution);
            int rows = update.executeUpdate();
            if (!connection.getAutoCommit()) {
                connection.commit();
            }
            if (rows == 0) {
                throw new IllegalStateException("This worker no longer holds its job in the table " + table);
            }
        } catch (SQLException e) {
            throw new IllegalStateException("Could not save a job's progress in the table " + table, e);
        }
    }

    /** Another serializer than the scheduler's would leave data that the scheduler cannot read. */
    private void checkSerializer(Connection connection, Execution execution) throws SQLException {
        try (PreparedStatement select = connection.prepareStatement("SELECT task_data FROM " + table + ROW)) {
            setRow(select, 1, execution);
            try (ResultSet row = select.executeQuery()) {
                if (row.next()) {
                    serializer.deserialize(JobData.class, row.getBytes(1));
                    serializerChecked = true;
                }
            } catch (RuntimeException e) {
                throw new IllegalStateException("Give the DbSchedulerTask the same serializer as its scheduler", e);
            }
        }
    }

    private static void setRow(PreparedStatement statement, int first, Execution execution) throws SQLException {
        statement.setString(first, execution.getTaskName());
        statement.setString(first + 1, execution.getId());
        statement.setLong(first + 2, execution.version);
    }
}
