package dev.respite.testkit;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A real MariaDB. The user {@code root} needs no password. It has no TLS, which the driver asks for by default. */
public final class MariaDbServer extends DatabaseServer {
    private final List<String> options;

    private MariaDbServer(List<String> options) {
        super(new ServerProcess("mariadb", "KILL"));
        this.options = options;
    }

    /** Creates the system tables, starts the server with any further options, and waits until it listens. */
    public static MariaDbServer start(String... options) {
        MariaDbServer server = new MariaDbServer(List.of(options));
        server.initialize();
        server.restart();
        return server;
    }

    public static boolean isInstalled() {
        return find("mariadbd").isPresent() && find("mariadb-install-db").isPresent();
    }

    private static Optional<Path> find(String program) {
        return ServerProcess.find(program, Stream.of(Path.of("/usr/sbin")));
    }

    private void initialize() {
        String output = process.run(
                command("mariadb-install-db", "--auth-root-authentication-method=normal", "--skip-test-db"));
        if (!Files.exists(process.directory().resolve("data/mysql"))) {
            throw new IllegalStateException("mariadb-install-db failed:\n" + output);
        }
    }

    @Override
    public void restart() {
        process.start(
                command("mariadbd", "--bind-address=127.0.0.1", "--port=" + port(), "--socket=socket"),
                "ready for connections");
    }

    private List<String> command(String program, String... arguments) {
        List<String> line = new ArrayList<>();
        line.add(find(program)
                .orElseThrow(() -> new IllegalStateException("MariaDB is not installed"))
                .toString());
        line.add("--no-defaults");
        line.add("--datadir=" + process.directory().resolve("data"));
        line.addAll(List.of("--skip-name-resolve", "--innodb-log-file-size=16M", "--innodb-buffer-pool-size=32M"));
        if (ServerProcess.isRoot()) {
            line.add("--user=root");
        }
        line.addAll(options);
        line.addAll(List.of(arguments));
        return line;
    }

    @Override
    public String url() {
        return url("");
    }

    @Override
    String url(String schema) {
        return "jdbc:mariadb://127.0.0.1:" + port() + "/" + schema + "?user=root&sslMode=disable";
    }
}
