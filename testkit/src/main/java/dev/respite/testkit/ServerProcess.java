package dev.respite.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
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
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A server's process and its temporary directory. Both go when it is closed, or else when the JVM exits. */
final class ServerProcess implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    private final Path directory;
    private final String killSignal;
    private final Thread reaper = new Thread(this::discard);
    private volatile @Nullable Process process;

    /** @param killSignal the signal that ends the server and its children at once */
    ServerProcess(String name, String killSignal) {
        this.killSignal = killSignal;
        try {
            directory = Files.createTempDirectory("respite-" + name);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Runtime.getRuntime().addShutdownHook(reaper);
    }

    static int freePort() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Looks on the PATH, and then in the other directories. */
    static Optional<Path> find(String program, Stream<Path> others) {
        Stream<Path> path = Arrays.stream(
                        System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                .map(Path::of);
        return Stream.concat(path, others)
                .map(directory -> directory.resolve(program))
                .filter(Files::isExecutable)
                .findFirst();
    }

    static boolean isRoot() {
        return System.getProperty("user.name").equals("root");
    }

    Path directory() {
        return directory;
    }

    /** Kills the process if it runs, starts another, and waits for it to print that it is ready. */
    void start(List<String> line, String ready) {
        kill();
        Path log = directory.resolve("log");
        try {
            Process started = builder(line).redirectOutput(log.toFile()).start();
            process = started;
            long deadline = System.nanoTime() + PATIENCE.toNanos();
            while (!Files.readString(log, ISO_8859_1).contains(ready)) {
                if (!started.isAlive() || System.nanoTime() - deadline > 0) {
                    throw new IllegalStateException(line + " did not start:\n" + Files.readString(log, ISO_8859_1));
                }
                LockSupport.parkNanos(5_000_000);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Runs a program to its end, and returns what it printed. */
    String run(List<String> line) {
        try {
            Process command = builder(line).start();
            var _ = command.onExit()
                    .orTimeout(PATIENCE.toSeconds(), SECONDS)
                    .exceptionally(late -> command.destroyForcibly());
            return new String(command.getInputStream().readAllBytes(), UTF_8).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private ProcessBuilder builder(List<String> line) {
        return new ProcessBuilder(line).directory(directory.toFile()).redirectErrorStream(true);
    }

    void kill() {
        Process running = process;
        if (running != null && running.isAlive()) {
            signal(killSignal);
            // A paused process must run to act on any signal but KILL.
            signal("CONT");
            running.onExit().join();
        }
    }

    /** Signals the process and its children. */
    void signal(String name) {
        Process running = requireNonNull(process);
        if (running.isAlive()) {
            String ids = Stream.concat(Stream.of(running.toHandle()), running.descendants())
                    .map(each -> Long.toString(each.pid()))
                    .collect(Collectors.joining(" "));
            run(List.of("sh", "-c", "kill -" + name + " " + ids));
        }
    }

    private void discard() {
        kill();
        try (Stream<Path> files = Files.walk(directory)) {
            files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        if (Runtime.getRuntime().removeShutdownHook(reaper)) {
            discard();
        }
    }
}
