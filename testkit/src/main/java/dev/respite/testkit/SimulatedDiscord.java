package dev.respite.testkit;

import java.math.BigDecimal;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Discord, called from one IP address. An account is a bot, which may make 50 calls a second. Each route allows it 5
 * calls in 5 seconds for each channel, guild or webhook, and reports that in {@code X-RateLimit-*}.
 *
 * <p>Interactions are outside the 50 a second. After 10,000 refusals in 10 minutes, the address is banned for an hour.
 * Source: https://discord.com/developers/docs/topics/rate-limits, which gives neither a route's numbers nor the length of
 * the ban.
 */
public final class SimulatedDiscord extends SimulatedPlatform {
    private static final Duration SECOND = Duration.ofSeconds(1);
    private static final Pattern PREFIX = Pattern.compile("^(/api)?(/v\\d+)?");
    private static final Pattern RESOURCE =
            Pattern.compile("(?<=^/channels/|^/guilds/)[^/]+|(?<=^/webhooks/|^/interactions/)[^/]+(/[^/]+)?");
    private static final Pattern ID_OR_EMOJI = Pattern.compile("(?<=/)\\d+(?=/|$)|(?<=/reactions/)[^/]+");

    /** The {@code bucket} is the same for all resources, and the {@code resource} has a count of its own in it. */
    private record Route(String bucket, String resource, boolean isInteraction) {}

    private FixedWindows global = FixedWindows.of(50, SECOND);
    private FixedWindows routes = FixedWindows.of(5, Duration.ofSeconds(5));
    private SlidingWindows invalidCalls = new SlidingWindows(10_000, Duration.ofMinutes(10));
    private String applicationId = "";
    private long bannedUntil = Long.MIN_VALUE;

    public SimulatedDiscord(Clock clock) {
        super(clock);
    }

    /** Replaces a bot's 50 calls a second, as Discord does for large bots. */
    public SimulatedDiscord globalLimit(int callsPerSecond) {
        configure(() -> global = FixedWindows.of(callsPerSecond, SECOND));
        return this;
    }

    /** Replaces the 5 calls in 5 seconds of each route and resource. */
    public SimulatedDiscord routeLimit(int calls, Duration window) {
        configure(() -> routes = FixedWindows.of(calls, window));
        return this;
    }

    /** Replaces the 10,000 refusals in 10 minutes that bring a ban. */
    public SimulatedDiscord banAfter(int refusals, Duration window) {
        configure(() -> invalidCalls = new SlidingWindows(refusals, window));
        return this;
    }

    /** Names the app, so that calls to {@code /webhooks/<id>/<token>} with this id are follow-ups to interactions. */
    public SimulatedDiscord applicationId(String id) {
        configure(() -> applicationId = id.strip());
        return this;
    }

    @Override
    Ruling rule(Request request, long now) {
        if (now < bannedUntil) {
            Map<String, ?> headers =
                    Map.of("content-type", "text/plain", "retry-after", Windows.secondsRoundedUp(bannedUntil - now));
            return new Ruling(false, () -> reply(429, headers, "error code: 1015"));
        }
        // Calls with no authorization, as to a webhook, are all the empty account, and so are counted by address.
        String bot = request.header("Authorization").orElse(request.account());
        Route route = route(request);
        FixedWindows.Window second = global.at(bot, now);
        if (!route.isInteraction() && !second.allows(1)) {
            return new Ruling(false, () -> refusal(Map.of("x-ratelimit-global", true), "global", second, now));
        }
        FixedWindows.Window window = routes.at(List.of(bot, route), now);
        boolean accepted = window.allows(1);
        return new Ruling(accepted, () -> {
            if (!route.isInteraction()) {
                second.charge(1);
            }
            window.charge(1);
            Map<String, ?> headers = Map.of(
                    "x-ratelimit-limit", window.size(),
                    "x-ratelimit-remaining", window.remaining(),
                    "x-ratelimit-reset", seconds(window.end()),
                    "x-ratelimit-reset-after", seconds(window.end() - now),
                    "x-ratelimit-bucket", Integer.toHexString(route.bucket().hashCode()));
            return accepted
                    ? reply(200, headers, "{\"id\":\"" + newId() + "\"}")
                    : refusal(headers, "user", window, now);
        });
    }

    private Route route(Request request) {
        String path = PREFIX.matcher(request.uri().getRawPath()).replaceFirst("");
        Matcher resource = RESOURCE.matcher(path);
        String id = resource.find() ? resource.group() : "";
        String template = ID_OR_EMOJI.matcher(resource.replaceFirst("*")).replaceAll("*");
        boolean isInteraction =
                path.startsWith("/interactions/") || path.startsWith("/webhooks/" + applicationId + "/");
        return new Route(request.method() + " " + template, id, isInteraction);
    }

    private Response refusal(Map<String, ?> limitHeaders, String scope, FixedWindows.Window full, long now) {
        SlidingWindows.Window invalid = invalidCalls.at(APP, now);
        invalid.charge(now);
        if (!invalid.hasRoom(now)) {
            bannedUntil = now + Duration.ofHours(1).toMillis();
        }
        Map<String, Object> headers = new HashMap<>(limitHeaders);
        headers.put("x-ratelimit-scope", scope);
        headers.put("retry-after", full.secondsLeft(now));
        return reply(
                429,
                headers,
                "{\"message\":\"You are being rate limited.\",\"retry_after\":" + seconds(full.end() - now)
                        + ",\"global\":" + scope.equals("global") + "}");
    }

    private static String seconds(long millis) {
        return BigDecimal.valueOf(millis, 3).toPlainString();
    }
}
