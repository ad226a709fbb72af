package dev.respite.internal.execution;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What this process has seen on each route, for any account. It only decides how many calls fly at once while a limit
 * is unknown, so forgetting it costs a little time and nothing else.
 */
final class RouteMemory {
    private static final int MAX_ROUTES = 10_000;

    /** How many calls fly at once when nothing is known. The smallest windows in use take five. */
    private static final int FEW_OF_AN_ACCOUNT = 4;

    /** An app's limits are far larger, and holding its calls back delays every account. */
    private static final int FEW_OF_THE_APP = 64;

    /** After so many successes in a row that report no limit, the route is taken to have none. */
    private static final int QUIET_ENOUGH = 32;

    /** What is known of the limits of one owner, accounts or the app, on one route. */
    private record Seen(int quietReplies, long windowSize) {}

    /** What is known of one route. */
    record Known(Seen accounts, Seen app) {
        private static final Known NOTHING = new Known(new Seen(0, 0), new Seen(0, 0));

        private Seen of(boolean appWide) {
            return appWide ? app : accounts;
        }

        private Known with(boolean appWide, Seen seen) {
            return appWide ? new Known(accounts, seen) : new Known(seen, app);
        }

        boolean isCold(boolean appWide) {
            return of(appWide).quietReplies < QUIET_ENOUGH;
        }

        /** A quarter of the window that others have met, since this one may be partly spent; and one for each reply. */
        long callsAtOnce(boolean appWide) {
            Seen seen = of(appWide);
            return Math.max(appWide ? FEW_OF_THE_APP : FEW_OF_AN_ACCOUNT, seen.windowSize / 4) + seen.quietReplies;
        }
    }

    private final Cache<String, Known> routes = bounded();
    private final Map<List<String>, Long> dailyRefusals = new ConcurrentHashMap<>();

    private static <K, V> Cache<K, V> bounded() {
        return Caffeine.newBuilder()
                .maximumSize(MAX_ROUTES)
                .executor(Runnable::run)
                .build();
    }

    Known of(String route) {
        return requireNonNullElse(routes.policy().getIfPresentQuietly(route), Known.NOTHING);
    }

    void sawQuietReply(String route, boolean appWide) {
        routes.asMap().compute(route, (same, before) -> {
            Known known = requireNonNullElse(before, Known.NOTHING);
            return known.with(appWide, new Seen(known.of(appWide).quietReplies + 1, known.of(appWide).windowSize));
        });
    }

    void sawWindow(String route, boolean appWide, long size) {
        Known known = of(route);
        if (known.of(appWide).quietReplies > 0 || known.of(appWide).windowSize != size) {
            routes.put(route, known.with(appWide, new Seen(0, size)));
        }
    }

    /** How much of a daily count with no stated limit had been spent when the platform last refused a call. */
    long refusedAt(String count, String bucket, long otherwise) {
        return dailyRefusals.isEmpty() ? otherwise : dailyRefusals.getOrDefault(List.of(count, bucket), otherwise);
    }

    void sawDailyRefusal(String count, String bucket, long spent) {
        if (dailyRefusals.size() < MAX_ROUTES) {
            dailyRefusals.put(List.of(count, bucket), spent);
        }
    }
}
