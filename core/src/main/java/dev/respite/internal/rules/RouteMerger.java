package dev.respite.internal.rules;

import dev.respite.internal.parse.Times;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the names and slugs in paths, which look like any other word and so split one limit into many routes.
 *
 * <p>If an account is refused on {@code /users/alice/posts}, {@code /users/bob/posts} and {@code /users/eve/posts}
 * with no success on that host between, and told to wait alike, they become the one route {@code /users/:id/posts}. That
 * is a guess, so it is dropped an hour after the last block of the merged route has ended, and a far longer wait than
 * those three had holds only the route that met it.
 */
final class RouteMerger {
    private static final int ROUTES_TO_MERGE = 3;
    private static final int REFUSALS_KEPT = 16;
    private static final int MERGES_KEPT = 256;
    private static final int SENDERS_KEPT = 1024;
    private static final long HOUR = 3_600_000;
    private static final long MINUTE = 60_000;

    /** Which route a refusal blocks. */
    enum Blocks {
        /** The one that the call was sent on, merged or not. */
        ROUTE_AS_SENT,
        NEWLY_MERGED_ROUTE,
        /** The call's own, although that is part of a merged one. */
        OWN_ROUTE
    }

    private record Refusal(List<String> route, long at, long until) {
        /** One limit gives two refusals the same end, the same wait, or something between. */
        boolean mayShareLimitWith(Refusal earlier) {
            return Math.abs(until - earlier.until) <= Math.abs(at - earlier.at) + Times.TOLERATED_SKEW;
        }

        long waitMillis() {
            return until - at;
        }
    }

    /**
     * Routes that count as one.
     *
     * @param parts the name, split at its slashes, with {@code :id} where the refused routes differ
     * @param waitMillis the wait of the refusal that merged them
     */
    private record Merge(String host, List<String> parts, long waitMillis, long expiresAt) {
        boolean explains(Refusal refusal) {
            return refusal.waitMillis() <= Math.max(MINUTE, 2 * waitMillis);
        }

        boolean covers(String otherHost, List<String> route) {
            return host.equals(otherHost)
                    && parts.size() == route.size()
                    && IntStream.range(0, parts.size())
                            .allMatch(i -> parts.get(i).equals(RoutePattern.ID)
                                    || parts.get(i).equals(route.get(i)));
        }
    }

    private record Sender(String host, String account) {}

    private final Runnable onChange;
    private final BoundedMap<Sender, List<Refusal>> refusedSinceSuccess = new BoundedMap<>(SENDERS_KEPT);
    private volatile List<Merge> merges = List.of();

    /** Until when successes matter, or 0: an hour after the last refusal, or the end of the last merge. */
    private volatile long watchingUntil;

    RouteMerger(Runnable onChange) {
        this.onChange = onChange;
    }

    boolean isIdle() {
        return watchingUntil == 0;
    }

    /** The route that this one has been merged into, or else itself. */
    String merged(Address address, String route) {
        if (merges.isEmpty()) {
            return route;
        }
        Merge merge = find(address.host(), parts(route));
        return merge == null ? route : String.join("/", merge.parts);
    }

    private @Nullable Merge find(String host, List<String> route) {
        return merges.stream()
                .filter(merge -> merge.covers(host, route))
                .findFirst()
                .orElse(null);
    }

    void succeeded(Exchange x) {
        Sender sender = new Sender(x.address().host(), x.call().account());
        if (refusedSinceSuccess.get(sender) != null) {
            refusedSinceSuccess.remove(sender);
        }
        if (x.now() > watchingUntil || merges.stream().anyMatch(merge -> merge.expiresAt < x.now())) {
            expire(x.now());
        }
    }

    private synchronized void expire(long now) {
        merges = merges.stream().filter(merge -> merge.expiresAt >= now).toList();
        watchingUntil = now > watchingUntil ? 0 : watchingUntil;
        onChange.run();
    }

    /** Notes that a route is blocked until some time. */
    synchronized Blocks refused(Exchange x, String routeName, long until) {
        String host = x.address().host();
        Refusal refusal = new Refusal(parts(routeName), x.now(), until);
        watchingUntil = Math.max(watchingUntil, until + HOUR);
        Merge known = find(host, refusal.route);
        if (known != null && known.explains(refusal)) {
            keep(new Merge(host, known.parts, known.waitMillis, Math.max(known.expiresAt, until + HOUR)));
            return Blocks.ROUTE_AS_SENT;
        }
        List<Refusal> alike = remember(new Sender(host, x.call().account()), refusal);
        for (Refusal other : alike) {
            List<String> parts = known == null ? common(refusal.route, other.route) : known.parts;
            Merge merge = new Merge(host, parts, refusal.waitMillis(), until + HOUR);
            if (alike.stream().filter(each -> merge.covers(host, each.route)).count() + 1 >= ROUTES_TO_MERGE) {
                keep(merge);
                onChange.run();
                return Blocks.NEWLY_MERGED_ROUTE;
            }
        }
        return known == null ? Blocks.ROUTE_AS_SENT : Blocks.OWN_ROUTE;
    }

    /** Returns the sender's earlier refusals on other routes that may have met the same limit. */
    private List<Refusal> remember(Sender sender, Refusal refusal) {
        List<Refusal> others = Objects.requireNonNullElse(refusedSinceSuccess.get(sender), List.<Refusal>of()).stream()
                .filter(earlier -> !earlier.route.equals(refusal.route))
                .toList();
        refusedSinceSuccess.put(
                sender,
                Stream.concat(Stream.of(refusal), others.stream())
                        .limit(REFUSALS_KEPT)
                        .toList());
        return others.stream().filter(refusal::mayShareLimitWith).toList();
    }

    private void keep(Merge merge) {
        Stream<Merge> others = merges.stream().filter(each -> !merge.covers(each.host, each.parts));
        merges = Stream.concat(Stream.of(merge), others).limit(MERGES_KEPT).toList();
    }

    /** What two routes share, or nothing unless they have the same method, the same length and most of their parts. */
    private static List<String> common(List<String> one, List<String> other) {
        if (one.size() != other.size() || !one.get(0).equals(other.get(0))) {
            return List.of();
        }
        List<String> common = new ArrayList<>(one);
        int differing = 0;
        for (int i = 1; i < one.size(); i++) {
            if (!one.get(i).equals(other.get(i))) {
                common.set(i, RoutePattern.ID);
                differing++;
            }
        }
        return differing * 2 <= one.size() ? List.copyOf(common) : List.of();
    }

    private static List<String> parts(String route) {
        return List.of(route.split("/", -1));
    }
}
