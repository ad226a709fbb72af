package dev.respite.internal.rules;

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
 * with no success on that host between, they become the one route {@code /users/:id/posts}. That is a guess, so it is
 * dropped an hour after the last block of the merged route has ended.
 */
final class RouteMerger {
    private static final int ROUTES_TO_MERGE = 3;
    private static final int REFUSALS_KEPT = 16;
    private static final int MERGES_KEPT = 256;
    private static final int SENDERS_KEPT = 1024;
    private static final long HOUR = 3_600_000;

    /** A route's name, split at its slashes, with {@code :id} where the refused routes differ. */
    private record Merge(String host, List<String> parts, long expiresAt) {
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
    private final BoundedMap<Sender, List<List<String>>> refusedSinceSuccess = new BoundedMap<>(SENDERS_KEPT);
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

    /** Notes that a route is blocked until some time, and returns whether that has merged it with others. */
    synchronized boolean refused(Exchange x, String routeName, long until) {
        String host = x.address().host();
        List<String> route = parts(routeName);
        watchingUntil = Math.max(watchingUntil, until + HOUR);
        Merge known = find(host, route);
        if (known != null) {
            keep(new Merge(host, known.parts, Math.max(known.expiresAt, until + HOUR)));
            return false;
        }
        Sender sender = new Sender(host, x.call().account());
        List<List<String>> earlier = Objects.requireNonNullElse(refusedSinceSuccess.get(sender), List.of());
        refusedSinceSuccess.put(
                sender,
                Stream.concat(Stream.of(route), earlier.stream())
                        .distinct()
                        .limit(REFUSALS_KEPT)
                        .toList());
        for (List<String> other : earlier) {
            Merge merge = new Merge(host, common(route, other), until + HOUR);
            long covered = earlier.stream()
                    .filter(each -> !each.equals(route) && merge.covers(host, each))
                    .count();
            if (covered + 1 >= ROUTES_TO_MERGE) {
                keep(merge);
                onChange.run();
                return true;
            }
        }
        return false;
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
