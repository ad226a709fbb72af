package dev.respite.platform;

import dev.respite.http.Times;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** How a rule finds the end of its block. {@link Field} makes the ones that read it from the reply. */
public final class Timing {
    private static final long STALE_AFTER_MIDNIGHT = 5 * 60_000;

    /** What a time is measured from. */
    enum Origin {
        /** The reply's arrival, so it is only as exact as the reply was quick. */
        REPLY,
        EPOCH,
        CALENDAR
    }

    interface Reader {
        /** Epoch milliseconds on our clock, or {@link Times#NONE}. */
        long read(Exchange x, long slackMillis);
    }

    final List<Field> fields;

    private final Origin origin;
    private final Reader reader;
    private final @Nullable Timing fallback;

    Timing(Origin origin, Reader reader, Field... fields) {
        this(origin, reader, List.of(fields), null);
    }

    private Timing(Origin origin, Reader reader, List<Field> fields, @Nullable Timing fallback) {
        this.origin = origin;
        this.reader = reader;
        this.fields = fields;
        this.fallback = fallback;
    }

    static Timing stated(ToLongFunction<Exchange> until, Field... fields) {
        return new Timing(Origin.REPLY, (x, slack) -> until.applyAsLong(x), fields);
    }

    /** A fixed wait, of at most 35 days. */
    public static Timing after(Duration wait) {
        long millis = millis("A wait", wait);
        return stated(x -> x.now + millis);
    }

    /**
     * The next midnight in a zone. A refusal in the first five minutes of a day may have been judged the day before, so
     * it gives no time, and the rule guesses a minute.
     */
    public static Timing midnight(ZoneId zone) {
        Calendar calendar = new Calendar(zone);
        return new Timing(Origin.CALENDAR, (x, slack) -> {
            long serverNow = x.now + (Math.abs(x.skew()) > Times.HORIZON ? 0 : x.skew());
            long midnight = calendar.nextMidnight(serverNow - STALE_AFTER_MIDNIGHT);
            return Times.after((double) (midnight - serverNow), x.now);
        });
    }

    /** This time, or another where the reply gives this one no usable value. */
    public Timing or(Timing other) {
        return new Timing(
                origin, reader, Field.both(fields, other.fields), fallback == null ? other : fallback.or(other));
    }

    /** This time plus the second that a server loses by rounding it down. */
    public Timing roundedDown() {
        return new Timing(
                origin, (x, slack) -> reader.read(x, 1000), fields, fallback == null ? null : fallback.roundedDown());
    }

    /** This time, worked out once for a reply however many rules ask. */
    Timing once() {
        Function<Exchange, Long> exact = x -> reader.read(x, 0);
        return new Timing(origin, (x, slack) -> slack == 0 ? x.once(exact) : reader.read(x, slack), fields, fallback);
    }

    /** Epoch milliseconds on our clock, or {@link Times#NONE}. */
    long until(Exchange x) {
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
