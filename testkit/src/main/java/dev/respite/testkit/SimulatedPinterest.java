package dev.respite.testkit;

import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The Pinterest API v5 with standard access. Each account has 100 calls a second in all, and a limit a minute for each
 * category of endpoint, such as 100 for {@code org_write} and 1,000 for {@code org_read}. Refused calls do not count.
 *
 * <p>{@code x-ratelimit-limit} lists both limits by name after the one that governs, which is the one with fewer calls
 * left. {@code x-ratelimit-reset} is in seconds from now, rounded up.
 */
public final class SimulatedPinterest extends SimulatedPlatform {
    // From https://developers.pinterest.com/docs/reference/rate-limits/ and reports that quote it.
    private static final Map<String, Integer> CALLS_A_MINUTE = Map.of(
            "org_read", 1000,
            "org_write", 100,
            "org_analytics", 60,
            "ads_read", 1000,
            "ads_write", 400,
            "ads_analytics", 300);

    private final Map<String, FixedWindows> categories = new HashMap<>();
    private FixedWindows overall = FixedWindows.of(100, Duration.ofSeconds(1));

    public SimulatedPinterest(Clock clock) {
        super(clock);
        CALLS_A_MINUTE.forEach((name, calls) -> categories.put(name, FixedWindows.of(calls, Duration.ofMinutes(1))));
    }

    /** Gives every category this limit, in place of its documented one. */
    public SimulatedPinterest categoryLimit(int calls, Duration window) {
        configure(() -> categories.replaceAll((name, old) -> FixedWindows.of(calls, window)));
        return this;
    }

    /** Sets each account's limit across all categories, which the header names {@code safety_net}. */
    public SimulatedPinterest overallLimit(int calls, Duration window) {
        configure(() -> overall = FixedWindows.of(calls, window));
        return this;
    }

    @Override
    Ruling rule(Request request, long now) {
        String name = category(request);
        FixedWindows.Window all = overall.at(request.account(), now);
        FixedWindows.Window category =
                Objects.requireNonNull(categories.get(name)).at(request.account(), now);
        boolean accepted = all.allows(1) && category.allows(1);
        return new Ruling(accepted, () -> {
            if (accepted) {
                all.charge(1);
                category.charge(1);
            }
            FixedWindows.Window governing = all.remaining() < category.remaining() ? all : category;
            Map<String, Object> headers = Map.of(
                    "x-ratelimit-limit",
                    governing.size() + ", " + policy(all, "safety_net") + ", " + policy(category, name),
                    "x-ratelimit-remaining",
                    governing.remaining(),
                    "x-ratelimit-reset",
                    governing.secondsLeft(now));
            return accepted
                    ? reply(request.method().equals("POST") ? 201 : 200, headers, "{\"id\":\"" + newId() + "\"}")
                    : reply(429, headers, "{\"code\":8,\"message\":\"You have exceeded your rate limit.\"}");
        });
    }

    private static String category(Request request) {
        List<String> path = request.segments();
        return (path.contains("ad_accounts") ? "ads_" : "org_")
                + (path.contains("analytics") ? "analytics" : request.isRead() ? "read" : "write");
    }

    private static String policy(FixedWindows.Window window, String name) {
        return window.size() + ";w=" + window.lengthInSeconds() + ";name=\"" + name + "_app_id_user_id\"";
    }
}
