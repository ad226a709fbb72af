package dev.respite.internal.rules;

import dev.respite.internal.parse.Times;
import java.util.Objects;

/**
 * How far each server's clock is behind ours, where that is too little for one {@code Date} header to show.
 *
 * <p>Say a server is 0.9 s behind, and its window resets at 12:00:00. A caller who returns at 12:00:00 is refused with
 * that same reset and a {@code Date} of 11:59:59. So the server is behind, by at most 1 s, and from then on its times
 * are taken as that much later. Each later {@code Date} is another upper bound, so the lag shrinks towards the truth.
 */
final class ClockLag {
    private static final int HOSTS = 512;

    private final BoundedMap<String, Long> byHost = new BoundedMap<>(HOSTS);
    private volatile boolean anyKnown;

    /** The milliseconds to add to an instant that this reply states. */
    long of(Exchange x, double stated) {
        boolean justPassed = stated <= x.now() && stated > x.now() - Times.TOLERATED_SKEW;
        boolean refusedAtReset = justPassed && x.status() >= 400;
        if (!refusedAtReset && !anyKnown) {
            return 0;
        }
        String host = x.address().host();
        long known = Objects.requireNonNullElse(byHost.get(host), 0L);
        if (!refusedAtReset && known == 0) {
            return 0;
        }
        double serverTime = Times.serverTime(x.reply().headers(), x.now());
        long atMost = Double.isNaN(serverTime) ? Times.TOLERATED_SKEW : Math.max(0, x.now() - (long) serverTime);
        // A reset that has passed by the server's own clock too is merely stale.
        long lag = refusedAtReset && !(serverTime >= stated) ? atMost : Math.min(known, atMost);
        if (lag != known) {
            byHost.put(host, lag);
            anyKnown = true;
        }
        return lag;
    }
}
