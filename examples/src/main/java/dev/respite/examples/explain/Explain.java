package dev.respite.examples.explain;

import static java.time.temporal.ChronoUnit.MILLIS;

import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.platform.Platform;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** Reads a saved reply, and prints the rule that it meets, who is blocked and until when. */
@Command(name = "explain", sortOptions = false, description = "Says what a reply saved by curl -i means.")
public final class Explain implements Runnable {
    @Option(
            names = "--platform",
            required = true,
            paramLabel = "NAME",
            description = "http, x, meta, linkedin, tiktok, youtube, bluesky, pinterest, reddit, mastodon, discord,"
                    + " telegram, slack, twitch, or one that --config defines.")
    String platformName = "";

    @Option(
            names = "--config",
            paramLabel = "YAML",
            description = "A file with your own rules under respite.platforms.")
    @Nullable
    Path config;

    @Option(
            names = "--request",
            paramLabel = "REQUEST",
            description = "Its request, such as \"POST https://api.x.com/2/tweets\". Without it, the route is unknown.")
    @Nullable
    String request;

    @Option(
            names = "--at",
            paramLabel = "INSTANT",
            description = "When the reply arrived. By default its Date header, or else now.")
    @Nullable
    String at;

    @Parameters(
            arity = "0..1",
            paramLabel = "FILE",
            description = "The reply, of at most " + SavedReply.LIMIT_MIB + " MiB. By default standard input.")
    String file = "-";

    @Override
    public void run() {
        explanation().print();
    }

    private Explanation explanation() {
        try {
            // The options come first, so that a mistake in one does not wait for standard input.
            Platform platform = Arguments.platform(platformName, config);
            Call call = request == null ? null : Arguments.request(request);
            Instant given = at == null ? null : Arguments.instant(at).truncatedTo(MILLIS);
            Reply reply = read();
            Arrival arrival = given == null ? Arrival.of(reply, Instant.now()) : Arrival.given(given, reply);
            return new Explanation(platform, call, reply, arrival, System.out);
        } catch (IOException e) {
            throw new ParameterException(new CommandLine(this), "Cannot read " + e.getMessage(), e);
        } catch (IllegalArgumentException e) {
            throw new ParameterException(new CommandLine(this), e.getMessage(), e);
        }
    }

    private Reply read() throws IOException {
        try (InputStream in = file.equals("-") ? System.in : new FileInputStream(file)) {
            return SavedReply.read(in);
        }
    }
}
