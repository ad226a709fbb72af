package dev.respite.internal.state;

/**
 * What one tenant has had of an app-wide limit in the current window.
 *
 * @param windowStart names the window, as its {@link Demand} does
 * @param asked what its calls have used or booked
 * @param overShare whether it has asked for more than its fair share
 */
public record TenantUse(String name, long windowStart, long expiresAt, long used, long asked, boolean overShare)
        implements Count {
    public static TenantUse none(String name, Demand demand) {
        return new TenantUse(name, demand.start(), demand.end(), 0, 0, false);
    }

    public TenantUse plus(long moreUsed, long moreAsked, boolean over, Demand demand) {
        return new TenantUse(name, windowStart, demand.end(), used + moreUsed, asked + moreAsked, overShare || over);
    }

    @Override
    public Count join(Count stored, Join join) {
        return stored instanceof TenantUse other && other.windowStart == windowStart && used > other.used
                ? this
                : stored;
    }

    @Override
    public Level level(Charge charge, long now) {
        return new Level(used, 0, expiresAt);
    }
}
