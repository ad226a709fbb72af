package dev.respite.platform;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.respite.Case;
import dev.respite.GuardedReply;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Jazzer's target, which the profile {@code fuzz} runs. An input is text, so that a finding can be read as it is:
 *
 * <pre>
 * x 1705420200 429 GET https://api.x.com/2/users/me
 * x-rate-limit-reset:1705420800
 *
 * {"title":"Too Many Requests"}
 * </pre>
 *
 * <p>The first line holds the platform, the time in epoch seconds, the status and the request.
 */
public final class ReplyFuzzer {
    private static final Pattern FIRST_LINE = Pattern.compile("(\\S+) (\\d{1,10}) (-?\\d{1,4}) (\\S+) (.*)");

    private ReplyFuzzer() {}

    /** Seeds the corpus with every case. */
    public static void fuzzerInitialize() throws IOException {
        Path corpus = Files.createDirectories(Path.of(System.getProperty("corpus")));
        for (Case c : Case.all()) {
            StringBuilder seed = new StringBuilder("%s %d %d %s %s\n"
                    .formatted(
                            c.platform(),
                            c.now().getEpochSecond(),
                            c.status(),
                            c.call().method(),
                            c.call().uri()));
            c.headers().forEach((name, values) -> values.forEach(value -> seed.append(name + ':' + value + '\n')));
            Files.writeString(corpus.resolve(c.toString()), seed + "\n" + c.body());
        }
    }

    public static void fuzzerTestOneInput(byte[] input) {
        String[] parts = new String(input, ISO_8859_1).split("\n\n", 2);
        String[] lines = parts[0].split("\n", -1);
        Matcher first = FIRST_LINE.matcher(lines[0]);
        if (!first.matches()) {
            return;
        }
        Call call;
        try {
            call = Call.of(first.group(4), first.group(5)).account("a");
        } catch (IllegalArgumentException notARequest) {
            return;
        }
        Map<String, List<String>> headers = new LinkedHashMap<>();
        for (int i = 1; i < lines.length; i++) {
            String[] header = lines[i].split(":", 2);
            headers.computeIfAbsent(header[0], name -> new ArrayList<>()).add(header[header.length - 1]);
        }
        Platform platform = platform(first.group(1));
        Instant now = Instant.ofEpochSecond(Long.parseLong(first.group(2)));
        int status = Integer.parseInt(first.group(3));
        byte[] body = parts.length > 1 ? parts[1].getBytes(ISO_8859_1) : new byte[0];
        Reply reply = Reply.ofBytes(status, headers, body);

        MalformedRepliesTest.assertSane(platform, call, Reply.of(status, headers, new String(body, UTF_8)), now);
        MalformedRepliesTest.assertSane(platform, call, reply, now);
        GuardedReply.assertHarmless(platform, call, reply, now);
    }

    /** A damaged name picks some other platform, so that each meets the others' replies. */
    private static Platform platform(String name) {
        List<Platform> all = Platforms.all();
        return all.stream()
                .filter(platform -> platform.name().equals(name))
                .findFirst()
                .orElse(all.get(Math.floorMod(name.hashCode(), all.size())));
    }
}
