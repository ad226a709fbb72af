package dev.respite.examples.queue;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;

/** An {@link Instance} in a JVM of its own, so that it can really be killed. */
final class InstanceProcess {
    final String name;
    private final Process process;
    private final CompletableFuture<Boolean> ready = new CompletableFuture<>();
    private final CompletableFuture<Boolean> heardOut = new CompletableFuture<>();

    InstanceProcess(String name, URI api, String url, String table, Report report) throws IOException {
        this.name = name;
        ProcessBuilder java = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "--enable-native-access=ALL-UNNAMED",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Instance.class.getName(),
                        name,
                        api.toString(),
                        table)
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        java.environment().put(Instance.DATABASE, url);
        process = java.start();
        new Thread(() -> listen(report)).start();
    }

    private void listen(Report report) {
        try {
            process.inputReader(UTF_8).lines().forEach(line -> {
                String[] words = line.split(" ", 2);
                switch (words[0]) {
                    case "ready" -> ready.complete(true);
                    case "run" -> report.ran();
                    case "unknown" -> report.unknown(Post.parse(words[1]));
                    default -> System.err.println(line);
                }
            });
        } finally {
            ready.complete(false);
            heardOut.complete(true);
        }
    }

    void awaitReady() {
        if (!ready.join()) {
            throw new IllegalStateException("Instance " + name + " did not start");
        }
    }

    boolean isAlive() {
        return process.isAlive();
    }

    /** As {@code kill -9} does. Returns once all that the instance printed has been read. */
    void kill() {
        process.toHandle().destroyForcibly();
        heardOut.join();
    }
}
