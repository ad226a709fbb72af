package dev.respite.jdbc;

import dev.respite.testkit.DatabaseServer;
import dev.respite.testkit.MariaDbServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;

class MariaDbTest extends ServerRowsContract {
    @AutoClose
    private static MariaDbServer server;

    @BeforeAll
    static void start() {
        assumeInstalled(MariaDbServer.isInstalled());
        server = MariaDbServer.start();
    }

    @Override
    DatabaseServer server() {
        return server;
    }

    @Override
    String readOnly(String url) {
        return url + "&sessionVariables=tx_read_only=1";
    }

    @Override
    String addUser() {
        String name = url().replaceFirst(".*/(\\w+)\\?.*", "$1");
        server.execute(
                "CREATE USER " + name + " IDENTIFIED BY 'hunter2'",
                "GRANT SELECT, INSERT, UPDATE, DELETE ON " + name + ".respite_rows TO " + name);
        return name;
    }

    @Override
    String withTls(String url) {
        return url.replace("&sslMode=disable", "");
    }
}
