package dev.respite.platform;

import dev.respite.internal.rules.EndTime;
import java.time.Duration;
import java.time.ZoneId;

/** How a rule finds the end of its block. {@link Field} makes the ones that read it from the reply. */
public final class Timing {
    final EndTime spec;

    Timing(EndTime spec) {
        this.spec = spec;
    }

    /** A fixed wait, of at most 35 days. */
    public static Timing after(Duration wait) {
        return new Timing(EndTime.after(wait));
    }

    /**
     * The next midnight in a zone. A refusal in the first five minutes of a day may have been judged the day before, so
     * it gives no time, and the rule guesses a minute.
     */
    public static Timing midnight(ZoneId zone) {
        return new Timing(EndTime.midnight(zone));
    }

    /** This time, or another where the reply gives this one no usable value. */
    public Timing or(Timing other) {
        return new Timing(spec.or(other.spec));
    }

    /** This time plus the second that a server loses by rounding it down. */
    public Timing roundedDown() {
        return new Timing(spec.roundedDown());
    }
}
