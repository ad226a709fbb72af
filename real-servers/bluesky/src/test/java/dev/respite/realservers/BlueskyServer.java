package dev.respite.realservers;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.BufferedReader;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;

/** A fresh process of Bluesky's own server, with none of its limits spent. */
record BlueskyServer(Process process, URI uri, URI refusalCount) implements AutoCloseable {
    static BlueskyServer start(Path data) throws IOException {
        Path installed = Path.of(requireNonNull(
                System.getProperty("bluesky.pds"), "Run real-servers/bluesky/run, which installs the server"));
        ProcessBuilder command = new ProcessBuilder(
                        "node", installed.resolve("start.mjs").toString(), data.toString())
                .redirectErrorStream(true);
        // No proxy or setting of the developer's may send the server elsewhere.
        command.environment().clear();
        Process process = command.start();
        try {
            String[] ready = CompletableFuture.supplyAsync(() -> readyLine(process.inputReader()))
                    .orTimeout(120, SECONDS)
                    .join()
                    .split(" ", -1);
            return new BlueskyServer(process, URI.create(ready[1]), URI.create(ready[2]));
        } catch (RuntimeException e) {
            process.destroyForcibly();
            throw e;
        }
    }

    private static String readyLine(BufferedReader output) {
        StringBuilder printed = new StringBuilder();
        return output.lines()
                .peek(line -> printed.append('\n').append(line))
                .filter(line -> line.startsWith("READY "))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("Bluesky's server did not start:" + printed));
    }

    /** How many 429s the server has sent. */
    int refusals(HttpClient client) throws IOException, InterruptedException {
        return Integer.parseInt(client.send(HttpRequest.newBuilder(refusalCount).build(), BodyHandlers.ofString())
                .body());
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
