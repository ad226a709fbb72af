package dev.respite;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.platform.Platform;
import dev.respite.platform.Platforms;
import dev.respite.testkit.SimulatedBluesky;
import dev.respite.testkit.SimulatedHttp;
import dev.respite.testkit.SimulatedLinkedIn;
import dev.respite.testkit.SimulatedPinterest;
import dev.respite.testkit.SimulatedPlatform;
import dev.respite.testkit.SimulatedTikTok;
import dev.respite.testkit.SimulatedX;
import dev.respite.testkit.SimulatedYouTube;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Random interleavings of sends, arrivals, replies and time, against the simulated platforms. */
class BudgetPropertiesTest extends Scenario {
    private static final int SEEDS = 25;

    record Setting(
            String name,
            Platform platform,
            Function<Clock, SimulatedPlatform> simulate,
            String request,
            int stepMillis) {
        @Override
        public String toString() {
            return name;
        }
    }

    private static final class Flight {
        final CompletableFuture<Reply> reply = new CompletableFuture<>();
        final Call call;
        Reply answer;

        Flight(Call call) {
            this.call = call;
        }
    }

    static Stream<Arguments> settings() {
        return Stream.of(
                        new Setting(
                                "ietf",
                                Platforms.HTTP,
                                time -> new SimulatedHttp(time)
                                        .limit(7, ofSeconds(20))
                                        .signals(SimulatedHttp.Signal.RATE_LIMIT),
                                "GET https://api.example.com/items",
                                400),
                        new Setting(
                                "trio",
                                Platforms.HTTP,
                                time -> new SimulatedHttp(time)
                                        .limit(5, ofSeconds(10))
                                        .signals(SimulatedHttp.Signal.RATE_LIMIT_TRIO),
                                "GET https://api.example.com/items",
                                200),
                        new Setting(
                                "x",
                                Platforms.X,
                                time -> new SimulatedX(time).limit(6, ofSeconds(30)),
                                "POST https://api.x.com/2/tweets",
                                500),
                        new Setting(
                                "bluesky",
                                Platforms.BLUESKY,
                                time -> new SimulatedBluesky(time).writeLimit(20, ofSeconds(40)),
                                "POST https://bsky.social/xrpc/com.atproto.repo.createRecord",
                                500),
                        new Setting(
                                "pinterest",
                                Platforms.PINTEREST,
                                time -> new SimulatedPinterest(time).categoryLimit(8, ofSeconds(60)),
                                "POST https://api.pinterest.com/v5/pins",
                                800),
                        new Setting(
                                "tiktok",
                                Platforms.TIKTOK,
                                time -> new SimulatedTikTok(time).postCap(100_000, ofDays(1)),
                                "POST https://open.tiktokapis.com/v2/post/publish/video/init/",
                                900),
                        new Setting(
                                "youtube",
                                Platforms.YOUTUBE.with(
                                        Platforms.YOUTUBE.budget("units").limit(1000)),
                                time -> new SimulatedYouTube(time).dailyUnits(1000),
                                "POST https://www.googleapis.com/youtube/v3/videos/rate",
                                0),
                        new Setting(
                                "linkedin",
                                Platforms.LINKEDIN
                                        .with(Platforms.LINKEDIN
                                                .budget("app-day")
                                                .limit(30))
                                        .with(Platforms.LINKEDIN
                                                .budget("member-day")
                                                .limit(20)),
                                time -> new SimulatedLinkedIn(time)
                                        .appDailyLimit(30)
                                        .memberDailyLimit(20),
                                "POST https://api.linkedin.com/rest/posts",
                                0))
                .flatMap(setting -> IntStream.range(0, SEEDS).mapToObj(seed -> arguments(setting, seed)));
    }

    @ParameterizedTest(name = "{0}, seed {1}")
    @MethodSource("settings")
    void noWindowIsOverrunAndNoAllowanceIsLeftUnusable(Setting setting, int seed) {
        Random random = new Random(seed);
        clock.advance(ofMillis(random.nextInt(1000)));
        SimulatedPlatform platform = setting.simulate.apply(clock);
        Guard guard = guard(setting.platform).maxWait(Duration.ZERO).build();
        List<Call> calls = List.of(Case.call("a", setting.request), Case.call("b", setting.request));
        calls.forEach(call -> guard.attempt(call, () -> send(platform, call)));
        List<Flight> flights = new ArrayList<>();

        for (int step = 0; step < 3000; step++) {
            int action = random.nextInt(10);
            if (action < 4) {
                Flight flight = new Flight(calls.get(random.nextInt(2)));
                if (!guard.executeAsync(flight.call, () -> flight.reply).isDone()) {
                    flights.add(flight);
                }
            } else if (action < 8 && !flights.isEmpty()) {
                move(flights, flights.get(random.nextInt(flights.size())), platform);
            } else if (setting.stepMillis > 0) {
                clock.advance(ofMillis(random.nextInt(setting.stepMillis)));
            } else if (flights.isEmpty()) {
                advance(random.nextInt(3600));
            }
            if (flights.isEmpty()) {
                calls.forEach(call -> assertUsable(guard, platform, call, setting));
            }
        }

        assertThat(platform.refused()).isZero();
        assertThat(platform.accepted()).isGreaterThan(50);
    }

    /** First the request reaches the platform; on a later move its reply comes back. */
    private static void move(List<Flight> flights, Flight flight, SimulatedPlatform platform) {
        if (flight.answer == null) {
            flight.answer = send(platform, flight.call);
        } else {
            flights.remove(flight);
            flight.reply.complete(flight.answer);
        }
    }

    /** A reset is rounded to a second, and a relative one is known only to within the latency of its reply. */
    private void assertUsable(Guard guard, SimulatedPlatform platform, Call call, Setting setting) {
        if (platform.wouldAccept(call.method(), call.uri(), call.account())) {
            assertThat(guard.check(call).map(this::waitOf).orElse(Duration.ZERO))
                    .isLessThanOrEqualTo(ofMillis(1000 + 6L * setting.stepMillis));
        }
    }
}
