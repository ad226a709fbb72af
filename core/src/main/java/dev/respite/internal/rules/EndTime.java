package dev.respite.internal.rules;

import dev.respite.internal.parse.Times;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** How a rule finds the end of its block. {@link ReplyField} makes the ones that read it from the reply. */
public final class EndTime {
    private static final long STALE_AFTER_MIDNIGHT = 5 * 60_000;

    /** What a time is measured from. */
    public enum Origin {
        /** The reply's arrival, so it is only as exact as the reply was quick. */
        REPLY,
        EPOCH,
        CALENDAR
    }

    public interface Reader {
        /** Epoch milliseconds on our clock, or {@link Times#NONE}. */
        long read(Exchange x, long slackMillis);
    }

    final List<ReplyField> fields;

    private final Origin origin;
    private final Reader reader;
    private final @Nullable EndTime fallback;

    public EndTime(Origin origin, Reader reader, ReplyField... fields) {
        this(origin, reader, List.of(fields), null);
    }

    private EndTime(Origin origin, Reader reader, List<ReplyField> fields, @Nullable EndTime fallback) {
        this.origin = origin;
        this.reader = reader;
        this.fields = fields;
        this.fallback = fallback;
    }

    public static EndTime stated(ToLongFunction<Exchange> until, ReplyField... fields) {
        return new EndTime(Origin.REPLY, (x, slack) -> until.applyAsLong(x), fields);
    }

    /** A fixed wait, of at most 35 days. */
    public static EndTime after(Duration wait) {
        long millis = millis("A wait", wait);
        return stated(x -> x.now() + millis);
    }

    /**
     * The next midnight in a zone. A refusal in the first five minutes of a day may have been judged the day before, so
     * it gives no time, and the rule guesses a minute.
     */
    public static EndTime midnight(ZoneId zone) {
        return new EndTime(Origin.CALENDAR, (x, slack) -> {
            long serverNow = x.now() + (Math.abs(x.skew()) > Times.HORIZON ? 0 : x.skew());
            long midnight = Days.nextMidnight(zone, serverNow - STALE_AFTER_MIDNIGHT);
            return Times.after((double) (midnight - serverNow), x.now());
        });
    }

    /** This time, or another where the reply gives this one no usable value. */
    public EndTime or(EndTime other) {
        return new EndTime(
                origin, reader, ReplyField.both(fields, other.fields), fallback == null ? other : fallback.or(other));
    }

    /** This time plus the second that a server loses by rounding it down. */
    public EndTime roundedDown() {
        return new EndTime(
                origin, (x, slack) -> reader.read(x, 1000), fields, fallback == null ? null : fallback.roundedDown());
    }

    /** This time, worked out once for a reply however many rules ask. */
    public EndTime once() {
        Function<Exchange, Long> exact = x -> reader.read(x, 0);
        return new EndTime(origin, (x, slack) -> slack == 0 ? x.once(exact) : reader.read(x, slack), fields, fallback);
    }

    /** Epoch milliseconds on our clock, or {@link Times#NONE}. */
    public long until(Exchange x) {
        long until = reader.read(x, 0);
        return until == Times.NONE && fallback != null ? fallback.until(x) : until;
    }

    /** The origin of the time that {@link #until} gives. */
    Origin origin(Exchange x) {
        return fallback != null && reader.read(x, 0) == Times.NONE ? fallback.origin(x) : origin;
    }

    boolean endsInCalendar() {
        return fallback == null ? origin == Origin.CALENDAR : fallback.endsInCalendar();
    }

    static long millis(String what, Duration duration) {
        if (duration.compareTo(Duration.ofMillis(1)) < 0 || duration.compareTo(Duration.ofMillis(Times.HORIZON)) > 0) {
            throw new IllegalArgumentException(what + " must be between 1 ms and 35 days, not " + duration);
        }
        return duration.toMillis();
    }
}
