package dev.respite.examples.explain;

import dev.respite.config.RespiteConfig;
import dev.respite.http.Call;
import dev.respite.internal.parse.Times;
import dev.respite.platform.Platform;
import dev.respite.platform.Platforms;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the values of options as people type them. A bad one is an {@link IllegalArgumentException}. */
final class Arguments {
    private static final List<DateTimeFormatter> FORMATS = List.of(
            format(new DateTimeFormatterBuilder()
                    .parseCaseInsensitive()
                    .appendPattern("uuuu-MM-dd['T'][ ]")
                    .append(DateTimeFormatter.ISO_LOCAL_TIME)
                    .appendPattern("[ ][VV][X]")),
            format(new DateTimeFormatterBuilder().appendPattern("uuuuMMdd'T'HHmmss[X]")),
            // As date(1) prints it.
            format(new DateTimeFormatterBuilder().appendPattern("EEE MMM d HH:mm:ss VV uuuu")));

    /** Shorter and longer numbers are more likely a date without its hyphens. */
    private static final Pattern UNIX_TIME = Pattern.compile("@?(\\d{9,10}(?:\\.\\d+)?|\\d{13})");

    private static final Pattern HTTP_DATE = Pattern.compile("(?i).*[a-z]{3}.*:\\d\\d ?(?:[a-z]+|[a-z]*[+-][\\d:]+)");
    private static final Pattern REQUEST = Pattern.compile("(?i)([a-z]+)\\s+((?:https?://|/)\\S*)(?:\\s+HTTP/\\S+)?");

    private Arguments() {}

    static Platform platform(String name, @Nullable Path config) throws IOException {
        String platform = switch (name.strip().toLowerCase(Locale.ROOT)) {
            case "twitter", "x.com" -> "x";
            case "facebook", "instagram", "threads", "whatsapp", "messenger" -> "meta";
            case "bsky", "atproto" -> "bluesky";
            default -> name;
        };
        if (config == null) {
            return Platforms.named(platform);
        }
        if (!Files.isReadable(config) || Files.isDirectory(config)) {
            throw new IllegalArgumentException("--config '" + config + "' is not a file that can be read");
        }
        RespiteConfig own = RespiteConfig.load(config);
        try {
            // The file may define a platform whose name is otherwise an alias, such as threads.
            return own.platform(name);
        } catch (IllegalArgumentException unknown) {
            return own.platform(platform);
        }
    }

    static Call request(String text) {
        Matcher request = REQUEST.matcher(text.strip());
        if (!request.matches()) {
            // The value is not repeated, since a URL may hold a token.
            throw new IllegalArgumentException(
                    "--request needs a method and a URL, such as \"POST https://api.x.com/2/tweets\"");
        }
        // Graph API queries are typed with braces, which a URI may not hold.
        return Call.of(request.group(1), request.group(2).replace("{", "%7B").replace("}", "%7D"));
    }

    static Instant instant(String value) {
        String text = value.strip().replaceAll("\\h+", " ");
        Instant now = Instant.now();
        if (text.equalsIgnoreCase("now")) {
            return now;
        }
        for (DateTimeFormatter format : FORMATS) {
            try {
                TemporalAccessor parsed = format.parse(text);
                if (parsed.query(TemporalQueries.zone()) == null) {
                    throw new IllegalArgumentException(
                            "--at '" + text + "' names no time zone. Add Z for UTC, or an offset such as +02:00");
                }
                ZonedDateTime time = ZonedDateTime.from(parsed);
                if (time.getYear() >= 1970 && time.getYear() <= 9999) {
                    return time.toInstant();
                }
            } catch (DateTimeException anotherFormat) {
                // Try the next.
            }
        }
        boolean known =
                UNIX_TIME.matcher(text).matches() || HTTP_DATE.matcher(text).matches();
        double millis = known ? Times.instant(text.replace("@", ""), now.toEpochMilli()) : Double.NaN;
        if (Double.isNaN(millis)) {
            throw new IllegalArgumentException("--at '" + text + "' is not an instant. Give a date, a time and a zone,"
                    + " such as 2026-03-10T15:00:00Z, or an HTTP date or a Unix time");
        }
        return Instant.ofEpochMilli(Math.round(millis));
    }

    private static DateTimeFormatter format(DateTimeFormatterBuilder builder) {
        return builder.toFormatter(Locale.US).withResolverStyle(ResolverStyle.STRICT);
    }
}
