package dev.respite.platform;

import dev.respite.http.Times;
import java.time.Duration;
import java.time.ZoneId;
import java.util.function.ToLongFunction;

/** How a rule finds the end of its block. {@link Field} makes the ones that read it from the reply. */
public final class Timing {
    private static final long STALE_AFTER_MIDNIGHT = 5 * 60_000;

    final Basis basis;

    /** Whether the time counts from the reply, and so is only as exact as the reply was quick. */
    final boolean relative;

    /** The header that it reads, or an empty string. */
    final String header;

    private final Reader reader;

    interface Reader {
        long read(Exchange x, long slackMillis);
    }

    Timing(Basis basis, boolean relative, Reader reader) {
        this(basis, relative, "", reader);
    }

    Timing(Basis basis, boolean relative, String header, Reader reader) {
        this.header = header;
        this.basis = basis;
        this.relative = relative;
        this.reader = reader;
    }

    static Timing stated(ToLongFunction<Exchange> until) {
        return new Timing(Basis.STATED, true, (x, slack) -> until.applyAsLong(x));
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
        return new Timing(Basis.CALENDAR, false, (x, slack) -> {
            long serverNow = x.now + (Math.abs(x.skew()) > Times.HORIZON ? 0 : x.skew());
            long midnight = calendar.nextMidnight(serverNow - STALE_AFTER_MIDNIGHT);
            return Times.after((double) (midnight - serverNow), x.now);
        });
    }

    /** This time, or another where the reply gives this one no usable value. */
    public Timing or(Timing other) {
        return new Timing(basis, relative || other.relative, header, (x, slack) -> {
            long until = reader.read(x, slack);
            return until != Times.NONE ? until : other.reader.read(x, slack);
        });
    }

    /** This time plus the second that a server loses by rounding it down. */
    public Timing roundedDown() {
        return new Timing(basis, relative, header, (x, slack) -> reader.read(x, 1000));
    }

    /** Epoch milliseconds on our clock, or {@link Times#NONE}. */
    long until(Exchange x) {
        return reader.read(x, 0);
    }

    static long millis(String what, Duration duration) {
        if (duration.compareTo(Duration.ofMillis(1)) < 0 || duration.compareTo(Duration.ofMillis(Times.HORIZON)) > 0) {
            throw new IllegalArgumentException(what + " must be between 1 ms and 35 days, not " + duration);
        }
        return duration.toMillis();
    }
}
