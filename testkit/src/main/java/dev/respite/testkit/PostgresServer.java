package dev.respite.testkit;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A real PostgreSQL. The user {@code postgres} needs no password, and every other user does. */
public final class PostgresServer extends DatabaseServer {
    private final String options;

    private PostgresServer(String options) {
        super(new ServerProcess("postgres", "QUIT"));
        this.options = options;
    }

    /** Creates a cluster, starts it with any further options such as {@code --fsync=off}, and waits until it listens. */
    public static PostgresServer start(String... options) {
        PostgresServer server = new PostgresServer(String.join(" ", options));
        server.initialize();
        server.restart();
        return server;
    }

    public static boolean isInstalled() {
        return find("initdb").isPresent() && find("postgres").isPresent();
    }

    /** Debian keeps the programs off the PATH, in a directory for each version. */
    private static Optional<Path> find(String program) {
        Stream<Path> versions = Stream.ofNullable(new File("/usr/lib/postgresql").listFiles())
                .flatMap(Arrays::stream)
                .sorted(Comparator.reverseOrder())
                .map(version -> version.toPath().resolve("bin"));
        return ServerProcess.find(program, versions);
    }

    private void initialize() {
        if (ServerProcess.isRoot()) {
            process.run(List.of("chown", "nobody", "."));
        }
        String output = process.run(command("initdb", "-D data -U postgres -A trust -E UTF8 --no-locale --no-sync"));
        if (!Files.exists(process.directory().resolve("data/PG_VERSION"))) {
            throw new IllegalStateException("initdb failed:\n" + output);
        }
        String access = "host all postgres 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256";
        process.run(List.of("sh", "-c", "echo '" + access + "' >data/pg_hba.conf"));
    }

    @Override
    public void restart() {
        process.start(
                command("postgres", "-D data -h 127.0.0.1 -p " + port() + " -c unix_socket_directories= " + options),
                "ready to accept connections");
    }

    /** PostgreSQL refuses to run as root. */
    private static List<String> command(String program, String arguments) {
        List<String> line = new ArrayList<>();
        if (ServerProcess.isRoot()) {
            line.addAll(List.of("setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups"));
        }
        line.add(find(program)
                .orElseThrow(() -> new IllegalStateException("PostgreSQL is not installed"))
                .toString());
        line.addAll(List.of(arguments.split(" ")));
        return line;
    }

    @Override
    public String url() {
        return "jdbc:postgresql://127.0.0.1:" + port() + "/postgres?user=postgres";
    }

    @Override
    String url(String schema) {
        return url() + "&currentSchema=" + schema;
    }
}
