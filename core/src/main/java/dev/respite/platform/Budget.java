package dev.respite.platform;

import dev.respite.internal.rules.BudgetSpec;
import java.time.Duration;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * An allowance that a guard counts, so as not to send the call that would be refused. By default it is counted for each
 * account and route. Immutable.
 */
public final class Budget {
    final BudgetSpec spec;

    Budget(BudgetSpec spec) {
        this.spec = spec;
    }

    /** At most {@code limit} in any stretch of this length. */
    public static Budget sliding(String name, long limit, Duration window) {
        return new Budget(BudgetSpec.sliding(name, limit, window).statedByUser());
    }

    /** At most {@code limit} in each calendar day of a zone. */
    public static Budget daily(String name, long limit, ZoneId zone) {
        return new Budget(BudgetSpec.daily(name, limit, zone).statedByUser());
    }

    /**
     * A window that replies report in headers.
     *
     * @param limit the header with the window's size, if there is one
     */
    public static Budget reported(String name, @Nullable Field limit, Field remaining, Timing reset) {
        return new Budget(BudgetSpec.reported(name, limit == null ? null : limit.spec, remaining.spec, reset.spec));
    }

    /** This budget counted for another bucket. Calls outside the bucket do not draw on it. */
    public Budget per(Bucket bucket) {
        return new Budget(spec.per(bucket.spec));
    }

    /** This budget with another limit. For a reported window or a percentage, it can only lower the platform's own. */
    public Budget limit(long limit) {
        return new Budget(spec.limit(limit).statedByUser());
    }

    /** This reported window, read only from replies that show the signal. */
    public Budget when(Signal signal) {
        return new Budget(spec.when(signal.spec));
    }

    public String name() {
        return spec.name();
    }

    /** The stated limit, or 0 if there is none. */
    public long limit() {
        return spec.limit();
    }

    public boolean isAppWide() {
        return spec.isAppWide();
    }

    @Override
    public String toString() {
        return spec.toString();
    }
}
