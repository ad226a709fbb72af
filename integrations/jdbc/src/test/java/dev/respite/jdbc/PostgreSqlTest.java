package dev.respite.jdbc;

import dev.respite.testkit.DatabaseServer;
import dev.respite.testkit.PostgresServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;

class PostgreSqlTest extends ServerRowsContract {
    @AutoClose
    private static PostgresServer server;

    @BeforeAll
    static void start() {
        assumeInstalled(PostgresServer.isInstalled());
        server = PostgresServer.start();
    }

    @Override
    DatabaseServer server() {
        return server;
    }

    @Override
    String readOnly(String url) {
        return url + "&options=-c%20default_transaction_read_only=on";
    }

    @Override
    String addUser() {
        String name = url().replaceFirst(".*currentSchema=", "");
        server.execute(
                "CREATE USER " + name + " PASSWORD 'hunter2'",
                "GRANT USAGE ON SCHEMA " + name + " TO " + name,
                "GRANT SELECT, INSERT, UPDATE, DELETE ON " + name + ".respite_rows TO " + name);
        return name;
    }

    @Override
    String withTls(String url) {
        return url + "&sslmode=require";
    }
}
