package dev.respite.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A real {@code redis-server} on a free loopback port, which keeps nothing on disk unless told to. */
public final class RedisServer implements AutoCloseable {
    private static final Duration STARTUP = Duration.ofSeconds(30);

    private final Path directory;
    private final List<String> options;
    private final int port = freePort();
    private final Thread reaper = new Thread(this::kill);
    private volatile @Nullable Process process;

    private RedisServer(List<String> options) throws IOException {
        this.options = options;
        directory = Files.createTempDirectory("respite-redis");
    }

    /** Starts one, with any further options of its command line, and waits until it listens. */
    public static RedisServer start(String... options) {
        try {
            RedisServer server = new RedisServer(List.of(options));
            Runtime.getRuntime().addShutdownHook(server.reaper);
            server.restart();
            return server;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static boolean isInstalled() {
        try {
            return run(List.of("redis-server", "--version")).contains("server");
        } catch (UncheckedIOException e) {
            return false;
        }
    }

    public static int freePort() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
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
        return run(line);
    }

    /** Ends the process with no goodbye. */
    public void kill() {
        if (process != null) {
            process.destroyForcibly().onExit().join();
        }
    }

    /** Kills the process if it runs, and starts another on the same port. */
    public void restart() {
        kill();
        List<String> line = new ArrayList<>(List.of("redis-server", "--bind", "127.0.0.1", "--port", "" + port));
        line.addAll(List.of("--save", "", "--dir", directory.toString()));
        line.addAll(options);
        Path log = directory.resolve("log");
        try {
            Process started = new ProcessBuilder(line)
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
            process = started;
            long deadline = System.nanoTime() + STARTUP.toNanos();
            while (!Files.readString(log).contains("Ready to accept connections")) {
                if (!started.isAlive() || System.nanoTime() - deadline > 0) {
                    throw new IllegalStateException("redis-server did not start:\n" + Files.readString(log));
                }
                LockSupport.parkNanos(5_000_000);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Freezes the process, so that its connections stay open and silent. */
    public void pause() {
        signal("STOP");
    }

    public void resume() {
        signal("CONT");
    }

    private void signal(String name) {
        run(List.of("sh", "-c", "kill -" + name + " " + requireNonNull(process).pid()));
    }

    private static String run(List<String> line) {
        try {
            Process command = new ProcessBuilder(line).redirectErrorStream(true).start();
            var unused = command.onExit()
                    .orTimeout(STARTUP.toSeconds(), SECONDS)
                    .exceptionally(late -> command.destroyForcibly());
            return new String(command.getInputStream().readAllBytes(), UTF_8).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        kill();
        if (Runtime.getRuntime().removeShutdownHook(reaper)) {
            try (Stream<Path> files = Files.walk(directory)) {
                files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
