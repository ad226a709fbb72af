package dev.respite.testkit;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A real {@code redis-server} on a free loopback port, which keeps nothing on disk unless told to. */
public final class RedisServer implements AutoCloseable {
    private final ServerProcess process = new ServerProcess("redis", "KILL");
    private final int port = freePort();
    private final List<String> options;
    private final boolean sentinel;

    private RedisServer(List<String> options, boolean sentinel) {
        this.options = options;
        this.sentinel = sentinel;
    }

    /** Starts one, with any further options of its command line, and waits until it listens. */
    public static RedisServer start(String... options) {
        RedisServer server = new RedisServer(List.of(options), false);
        server.restart();
        return server;
    }

    /** Starts a sentinel, which watches nothing until it is given {@code SENTINEL MONITOR}. */
    public static RedisServer startSentinel() {
        RedisServer server = new RedisServer(List.of("--sentinel"), true);
        server.process.run(List.of("touch", "sentinel.conf"));
        server.restart();
        return server;
    }

    public static boolean isInstalled() {
        return ServerProcess.find("redis-server", Stream.empty()).isPresent();
    }

    public static int freePort() {
        return ServerProcess.freePort();
    }

    public int port() {
        return port;
    }

    public String url() {
        return "redis://127.0.0.1:" + port;
    }

    /** Runs one command with {@code redis-cli}, and returns what that prints. */
    public String cli(String... command) {
        List<String> line = new ArrayList<>(List.of("redis-cli", "-h", "127.0.0.1", "-p", Integer.toString(port)));
        line.addAll(List.of(command));
        return process.run(line);
    }

    /** Ends the process with no goodbye. */
    public void kill() {
        process.kill();
    }

    /** Kills the process if it runs, and starts another on the same port. */
    public void restart() {
        List<String> line = new ArrayList<>(List.of("redis-server", "--bind", "127.0.0.1", "--port", "" + port));
        line.addAll(List.of("--save", "", "--dir", process.directory().toString()));
        line.addAll(options);
        if (sentinel) {
            line.add(1, "sentinel.conf");
        }
        process.start(line, sentinel ? "Sentinel ID is" : "Ready to accept connections");
    }

    /** Freezes the process, so that its connections stay open and silent. */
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
