package dev.respite.examples.demo;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;

import dev.respite.platform.Platform;
import dev.respite.platform.Platforms;
import dev.respite.testkit.SimulatedBluesky;
import dev.respite.testkit.SimulatedHttp;
import dev.respite.testkit.SimulatedLinkedIn;
import dev.respite.testkit.SimulatedMeta;
import dev.respite.testkit.SimulatedPinterest;
import dev.respite.testkit.SimulatedPlatform;
import dev.respite.testkit.SimulatedTikTok;
import dev.respite.testkit.SimulatedX;
import dev.respite.testkit.SimulatedYouTube;
import java.net.http.HttpResponse;
import java.time.Clock;
import java.util.List;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * A simulated platform whose limit is lowered to three posts.
 *
 * @param signal quotes the part of a refusal that carries the limit
 */
record Scenario(
        String name,
        Platform platform,
        String path,
        Function<Clock, SimulatedPlatform> simulator,
        Function<HttpResponse<String>, String> signal) {

    static final List<Scenario> ALL = List.of(
            new Scenario(
                    "HTTP",
                    Platforms.HTTP,
                    "/posts",
                    clock -> new SimulatedHttp(clock).limit(3, ofSeconds(3)),
                    header("retry-after")),
            new Scenario(
                    "X",
                    Platforms.X,
                    "/2/tweets",
                    clock -> new SimulatedX(clock).limit(3, ofSeconds(3)),
                    header("x-rate-limit-reset")),
            new Scenario(
                    "Meta",
                    Platforms.META,
                    "/v21.0/me/feed",
                    clock -> new SimulatedMeta(clock).appLimit(3, ofHours(1)),
                    inBody("\"code\":\\d+")),
            new Scenario(
                    "LinkedIn",
                    Platforms.LINKEDIN,
                    "/rest/posts",
                    clock -> new SimulatedLinkedIn(clock).memberDailyLimit(3),
                    inBody("\\w+ DAY")),
            new Scenario(
                    "TikTok",
                    Platforms.TIKTOK,
                    "/v2/post/publish/video/init/",
                    clock -> new SimulatedTikTok(clock).postCap(3, ofHours(24)),
                    inBody("spam_risk\\w+")),
            new Scenario(
                    "YouTube",
                    Platforms.YOUTUBE,
                    "/youtube/v3/commentThreads",
                    clock -> new SimulatedYouTube(clock).dailyUnits(3 * 50), // A comment costs 50 units.
                    inBody("\\w+Exceeded")),
            new Scenario(
                    "Bluesky",
                    Platforms.BLUESKY,
                    "/xrpc/com.atproto.repo.createRecord",
                    clock -> new SimulatedBluesky(clock).writeLimit(3 * 3, ofSeconds(3)), // A post costs 3 points.
                    header("ratelimit-reset")),
            new Scenario(
                    "Pinterest",
                    Platforms.PINTEREST,
                    "/v5/pins",
                    clock -> new SimulatedPinterest(clock).categoryLimit(3, ofSeconds(3)),
                    header("x-ratelimit-reset")));

    private static Function<HttpResponse<String>, String> header(String name) {
        return response -> name + ": " + response.headers().firstValue(name).orElseThrow();
    }

    private static Function<HttpResponse<String>, String> inBody(String regex) {
        return response -> Pattern.compile(regex)
                .matcher(response.body())
                .results()
                .map(MatchResult::group)
                .findFirst()
                .orElseThrow();
    }
}
