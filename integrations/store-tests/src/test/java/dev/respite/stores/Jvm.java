package dev.respite.stores;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Runs an {@link Instance}. */
final class Jvm implements AutoCloseable {
    private final ExecutorService reader = Executors.newSingleThreadExecutor();
    private final Process process;

    Jvm() {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        ProcessBuilder builder = new ProcessBuilder(
                java, "-Xmx128m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", Instance.class.getName());
        builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        try {
            process = builder.redirectError(ProcessBuilder.Redirect.DISCARD).start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    CompletableFuture<String> ask(String command) {
        return CompletableFuture.supplyAsync(() -> exchange(command), reader).orTimeout(60, SECONDS);
    }

    private String exchange(String command) {
        try {
            process.outputWriter(UTF_8).append(command).append('\n').flush();
            return process.inputReader(UTF_8).readLine();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Kills it, with no chance to tidy up. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
        reader.shutdown();
    }
}
