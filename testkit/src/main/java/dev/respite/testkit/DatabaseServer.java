package dev.respite.testkit;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.atomic.AtomicInteger;

/** A real SQL server on a free loopback port, with its data in a temporary directory. Bring its JDBC driver. */
public abstract sealed class DatabaseServer implements AutoCloseable permits PostgresServer, MariaDbServer {
    final ServerProcess process;
    private final int port = ServerProcess.freePort();
    private final AtomicInteger databases = new AtomicInteger();

    DatabaseServer(ServerProcess process) {
        this.process = process;
    }

    public int port() {
        return port;
    }

    /** The JDBC URL by which the administrator reaches the server. */
    public abstract String url();

    /** The JDBC URL of a new place for tables, in which there are none. */
    public String newDatabase() {
        String name = "test" + databases.incrementAndGet();
        execute("CREATE SCHEMA " + name);
        return url(name);
    }

    abstract String url(String schema);

    /** Runs statements as the administrator. */
    public void execute(String... statements) {
        try (Connection connection = DriverManager.getConnection(url());
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Kills the server if it runs, and starts it on the same port and data. */
    public abstract void restart();

    /** Ends the server with no goodbye. */
    public void kill() {
        process.kill();
    }

    /** Freezes the server, so that its connections stay open and silent. */
    public void pause() {
        process.signal("STOP");
    }

    public void resume() {
        process.signal("CONT");
    }

    @Override
    public void close() {
        process.close();
    }
}
