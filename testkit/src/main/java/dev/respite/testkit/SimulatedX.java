package dev.respite.testkit;

import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The X API. Each account has a 15-minute window for each method and route, reported in {@code x-rate-limit-*} on every
 * reply. A window starts with its first call and ends on the whole second that its reset names. The 24-hour limits and
 * the usage cap depend on the app's plan, and are off until set.
 */
public final class SimulatedX extends SimulatedPlatform {
    private static final String POSTING = "POST /2/tweets";
    private static final Duration WINDOW = Duration.ofMinutes(15);
    private static final Duration DAY = Duration.ofHours(24);

    // The limits per user at https://docs.x.com/x-api/fundamentals/rate-limits
    private static final Map<String, Integer> DOCUMENTED = Map.ofEntries(
            Map.entry(POSTING, 100),
            Map.entry("DELETE /2/tweets/:id", 50),
            Map.entry("GET /2/tweets", 5000),
            Map.entry("GET /2/tweets/:id", 900),
            Map.entry("GET /2/tweets/search/recent", 300),
            Map.entry("GET /2/users", 900),
            Map.entry("GET /2/users/me", 75),
            Map.entry("GET /2/users/:id", 900),
            Map.entry("GET /2/users/by/username/:id", 900),
            Map.entry("GET /2/users/:id/tweets", 900),
            Map.entry("GET /2/users/:id/mentions", 300),
            Map.entry("GET /2/users/:id/timelines/reverse_chronological", 180),
            Map.entry("GET /2/users/:id/liked_tweets", 75),
            Map.entry("GET /2/users/:id/followers", 300),
            Map.entry("GET /2/users/:id/following", 300),
            Map.entry("POST /2/users/:id/following", 50),
            Map.entry("DELETE /2/users/:id/following/:id", 50),
            Map.entry("POST /2/users/:id/likes", 50),
            Map.entry("DELETE /2/users/:id/likes/:id", 50),
            Map.entry("POST /2/users/:id/retweets", 50),
            Map.entry("DELETE /2/users/:id/retweets/:id", 50),
            Map.entry("GET /2/spaces/search", 300),
            Map.entry("POST /2/media/upload", 500));

    private static final Pattern READS_POSTS = Pattern.compile("GET .*(tweets|mentions|timelines|bookmarks).*");

    private static final String V1_REFUSAL = "{\"errors\":[{\"code\":88,\"message\":\"Rate limit exceeded\"}]}";
    private static final String V2_REFUSAL = """
            {"title":"Too Many Requests","detail":"Too Many Requests","type":"about:blank","status":429}""";
    private static final String USAGE_CAPPED = """
            {"account_id":1001,"product_name":"standard-basic","title":"UsageCapExceeded","period":"Monthly",\
            "scope":"Product","detail":"Usage cap exceeded: Monthly product cap",\
            "type":"https://api.twitter.com/2/problems/usage-capped"}""";

    private final Map<String, FixedWindows> routes = new HashMap<>();
    // X's default for a route that its tables do not list.
    private FixedWindows otherRoutes = windows(15, WINDOW);
    private @Nullable FixedWindows userDay;
    private @Nullable FixedWindows appDay;
    private @Nullable FixedWindows usage;

    public SimulatedX(Clock clock) {
        super(clock);
        DOCUMENTED.forEach((route, calls) -> routes.put(route, windows(calls, WINDOW)));
    }

    /** Gives every route this limit, in place of its documented one. */
    public SimulatedX limit(int calls, Duration window) {
        configure(() -> {
            otherRoutes = windows(calls, window);
            routes.clear();
        });
        return this;
    }

    /** Limits each account's {@code POST /2/tweets} in 24 hours, reported in {@code x-user-limit-24hour-*}. */
    public SimulatedX userDailyLimit(int posts) {
        configure(() -> userDay = windows(posts, DAY));
        return this;
    }

    /** Limits the whole app's {@code POST /2/tweets} in 24 hours, reported in {@code x-app-limit-24hour-*}. */
    public SimulatedX appDailyLimit(int posts) {
        configure(() -> appDay = windows(posts, DAY));
        return this;
    }

    /** Caps the app's calls that read posts, in a billing cycle of 30 days from the first such call. */
    public SimulatedX usageCap(int reads) {
        configure(() -> usage = windows(reads, Duration.ofDays(30)));
        return this;
    }

    @Override
    Ruling rule(Request request, long now) {
        String route = route(request);
        FixedWindows.Window window = routes.getOrDefault(route, otherRoutes).at(List.of(request.account(), route), now);
        Map<String, FixedWindows.Window> days = new HashMap<>();
        if (userDay != null && route.equals(POSTING)) {
            days.put("x-user-limit-24hour", userDay.at(request.account(), now));
        }
        if (appDay != null && route.equals(POSTING)) {
            days.put("x-app-limit-24hour", appDay.at(APP, now));
        }
        List<FixedWindows.Window> caps = new ArrayList<>(days.values());
        if (usage != null && READS_POSTS.matcher(route).matches()) {
            caps.add(usage.at(APP, now));
        }
        boolean inWindow = window.allows(1);
        boolean accepted = inWindow && caps.stream().allMatch(cap -> cap.allows(1));
        return new Ruling(accepted, () -> {
            // A call that a cap refuses still spends its window: real ones show 39999 of 40000 left.
            window.charge(1);
            if (accepted) {
                caps.forEach(cap -> cap.charge(1));
            }
            Map<String, Object> headers = new HashMap<>();
            report(headers, "x-rate-limit", window);
            days.forEach((prefix, day) -> report(headers, prefix, day));
            if (accepted) {
                return reply(route.equals(POSTING) ? 201 : 200, headers, "{\"data\":{\"id\":\"" + newId() + "\"}}");
            }
            if (inWindow && request.isRead()) {
                return reply(429, headers, USAGE_CAPPED);
            }
            return reply(429, headers, route.contains(" /1.1/") ? V1_REFUSAL : V2_REFUSAL);
        });
    }

    private static void report(Map<String, Object> headers, String prefix, FixedWindows.Window window) {
        headers.put(prefix + "-limit", window.size());
        headers.put(prefix + "-remaining", window.remaining());
        headers.put(prefix + "-reset", window.end() / 1000);
    }

    private static String route(Request request) {
        List<String> path = request.segments();
        // The first segment is the API's version, which is a number but no id.
        for (int i = 1; i < path.size(); i++) {
            if (Character.isDigit(path.get(i).charAt(0)) || path.get(i - 1).equals("username")) {
                path.set(i, ":id");
            }
        }
        return request.method() + " /" + String.join("/", path);
    }

    private static FixedWindows windows(int limit, Duration window) {
        long length = Windows.millisOf(window);
        return new FixedWindows(limit, start -> start - Math.floorMod(start, 1000) + length);
    }
}
