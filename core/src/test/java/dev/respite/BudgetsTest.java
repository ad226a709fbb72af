package dev.respite;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.tuple;

import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.limit.Allowance;
import dev.respite.limit.Block;
import dev.respite.platform.Basis;
import dev.respite.platform.Budget;
import dev.respite.platform.Platforms;
import dev.respite.platform.Scope;
import dev.respite.testkit.LoopbackServer;
import dev.respite.testkit.SimulatedBluesky;
import dev.respite.testkit.SimulatedHttp;
import java.net.ConnectException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BudgetsTest extends Scenario {
    private static final Call INIT = Call.of("POST", "https://open.tiktokapis.com/v2/post/publish/video/init/")
            .account("a");

    private final Guard x = guard(Platforms.X).maxWait(Duration.ZERO).build();

    private static Call youTube(String request) {
        return Case.call("a", request.replace(" ", " https://www.googleapis.com"));
    }

    private static void learn(Guard guard, Call call, Reply reply) {
        assertThat(guard.attempt(call, () -> reply).isRight()).isTrue();
    }

    private static long left(Guard guard, Call call) {
        return guard.budgets(call).stream()
                .mapToLong(allowance -> allowance.left().orElseThrow())
                .min()
                .orElseThrow();
    }

    @Test
    void callsThatLeftBeforeTheWindowWasKnownCountInIt() {
        Guard guard = guard(Platforms.X).maxWait(Duration.ZERO).build();
        var first = List.of(inFlight(guard, TWEET), inFlight(guard, TWEET), inFlight(guard, TWEET));
        first.get(0).complete(xWindow(200, 8, 7, 900));

        assertThat(countAdmitted(guard, TWEET, 9)).isEqualTo(5);
    }

    @Test
    void callsInFlightCountAgainstWhatRemains() {
        learn(x, TWEET, xWindow(200, 10, 2, 100));
        var first = inFlight(x, TWEET);
        var second = inFlight(x, TWEET);

        assertThat(refuse(x, TWEET, OK).rule()).isEqualTo("budget.window");
        assertThat(goes(x, TWEET.account("b"))).isTrue();

        first.completeExceptionally(new ConnectException("never arrived"));
        assertThat(x.check(TWEET)).isEmpty();
        second.complete(xWindow(403, 10, 1, 100));
        assertThat(x.budgets(TWEET))
                .containsExactly(new Allowance(
                        "window",
                        Scope.account("a").bucket("POST /2/tweets"),
                        9,
                        OptionalLong.of(10),
                        Optional.of(START.plusSeconds(100))));
    }

    @Test
    void repliesOutOfOrderKeepTheLowestRemainderOfTheNewestWindow() {
        var early = inFlight(x, TWEET);
        var ancient = inFlight(x, TWEET);
        learn(x, TWEET, xWindow(200, 10, 3, 100));

        early.complete(xWindow(200, 10, 8, 100));
        ancient.complete(xWindow(200, 10, 1, 50));
        assertThat(left(x, TWEET)).isEqualTo(3);

        learn(x, TWEET, xWindow(200, 10, 9, 1000));
        assertThat(left(x, TWEET)).isEqualTo(9);
    }

    @Test
    void theKnownLimitIsAssumedAgainWhenTheWindowRollsOver() {
        learn(x, TWEET, xWindow(200, 3, 0, 100));
        advance(100);

        for (int i = 0; i < 3; i++) {
            var _ = inFlight(x, TWEET);
        }

        assertThat(x.check(TWEET)).isPresent();
        advance(100);
        assertThat(x.check(TWEET))
                .as("calls that never return give up their place")
                .isEmpty();
    }

    @Test
    void retryAfterReplacesTheWindowOfTheSameReply() {
        Guard guard = guard(Platforms.HTTP).build();
        refuse(guard, ITEMS, reply(429, "", "Retry-After: 20", "RateLimit: \"d\";r=0;t=400"));

        advance(20);

        assertThat(guard.check(ITEMS)).isEmpty();
    }

    @Test
    void aWindowThatRepliesNoLongerReportIsForgotten() {
        Guard guard = guard(Platforms.HTTP).build();
        refuse(guard, ITEMS.account("b"), reply(429, "", "RateLimit: \"burst\";r=0;t=60"));
        assertThat(guard.budgets()).isEmpty();
        learn(guard, ITEMS, reply(200, "", "RateLimit: \"burst\";r=1;t=60"));
        learn(x, TWEET, xWindow(200, 3, 0, 60));

        advance(60);
        assertThat(countAdmitted(guard, ITEMS, 9))
                .as("a limit that was only inferred")
                .isEqualTo(9);
        assertThat(countAdmitted(x, TWEET, 9))
                .as("a stated limit, for one more window")
                .isEqualTo(3);

        advance(900);
        assertThat(countAdmitted(x, TWEET, 9)).isEqualTo(9);
    }

    @Test
    void aCachedReplyTeachesNothing() {
        Guard guard = guard(Platforms.HTTP).build();

        learn(guard, ITEMS, reply(200, "", "Age: 5", "RateLimit: \"d\";r=0;t=400"));

        assertThat(guard.check(ITEMS)).isEmpty();
        assertThat(guard.budgets()).isEmpty();
    }

    @Test
    void severalIetfPoliciesAreCountedApart() {
        Guard guard = guard(Platforms.HTTP).build();
        learn(
                guard,
                ITEMS,
                reply(
                        200,
                        "",
                        "RateLimit-Policy: \"burst\";q=3;w=10, \"day\";q=100;w=86400",
                        "RateLimit: \"burst\";r=2;t=10",
                        "RateLimit: \"day\";r=4;t=5000"));

        assertThat(countAdmitted(guard, ITEMS, 9)).isEqualTo(2);
        advance(10);
        assertThat(countAdmitted(guard, ITEMS, 9)).isEqualTo(2);
        assertThat(guard.check(ITEMS).orElseThrow().until()).isEqualTo(START.plusSeconds(5000));
    }

    @Test
    void blueskysWritesCostThreeTwoOrOne() {
        Guard guard = guard(Platforms.BLUESKY).build();
        SimulatedBluesky bluesky = new SimulatedBluesky(clock).writeLimit(11, ofHours(1));
        List<Boolean> went = new ArrayList<>();

        for (String method : List.of("create", "create", "create", "create", "put", "delete")) {
            Call call = Call.of("POST", "https://bsky.social/xrpc/com.atproto.repo." + method + "Record")
                    .account("a");
            went.add(guard.attempt(call, () -> send(bluesky, call)).isRight());
        }

        assertThat(went).containsExactly(true, true, true, false, true, false);
        assertThat(bluesky.refused()).isZero();
    }

    @ParameterizedTest
    @CsvSource({
        "POST /v2/post/publish/video/init/, 6",
        "POST /v2/post/publish/inbox/video/init/, 6",
        "POST /v2/post/publish/content/init, 6",
        "POST /v2/post/publish/creator_info/query/, 20",
        "POST /v2/post/publish/status/fetch/, 30",
        "GET /v2/user/info/, 600",
        "POST /v2/oauth/token/, 700"
    })
    void tikToksLimitsAMinute(String request, int limit) {
        Call call = Case.call("a", request.replace(" ", " https://open.tiktokapis.com"));

        assertThat(countAdmitted(guard(Platforms.TIKTOK).build(), call, 700)).isEqualTo(limit);
    }

    @Test
    void theSlidingMinuteIsExactAndExecuteWaitsIfItIsShort() {
        Guard guard = guard(Platforms.TIKTOK).build();
        countAdmitted(guard, INIT, 2);
        advance(55);
        assertThat(countAdmitted(guard, INIT, 9)).isEqualTo(4);

        assertThat(guard.execute(INIT, () -> OK)).isSameAs(OK);

        assertThat(waits).containsExactly(ofSeconds(5));
        assertThat(countAdmitted(guard, INIT, 9)).isEqualTo(1);
        assertThat(waitOf(refuse(guard, INIT, OK))).hasSeconds(55);
    }

    @ParameterizedTest
    @CsvSource({
        "GET /youtube/v3/videos, units, 1",
        "PUT /youtube/v3/videos, units, 50",
        "POST /youtube/v3/videos/rate, units, 50",
        "GET /youtube/v3/captions, units, 50",
        "GET /youtube/v3/captions/abc, units, 200",
        "DELETE /youtube/v3/captions, units, 50",
        "POST /upload/youtube/v3/captions, units, 400",
        "PUT /upload/youtube/v3/captions, units, 450",
        "GET /youtube/v3/liveChat/messages, units, 5",
        "POST /upload/youtube/v3/thumbnails/set, units, 50",
        "GET /youtube/v3/search, search, 1",
        "POST /upload/youtube/v3/videos?uploadType=resumable, uploads, 1",
        "GET /youtube/v3/videos:batchGetStats, batch-stats, 1",
        "PUT /upload/youtube/v3/videos?uploadType=resumable&upload_id=x, units, 0",
        "GET /drive/v3/files, units, 0"
    })
    void youTubesUnitsAreAlwaysCountedEvenForFailedCalls(String request, String budget, long cost) {
        Guard guard = guard(Platforms.YOUTUBE).build();

        learn(guard, youTube(request), reply(404, ""));

        assertThat(guard.budgets()).hasSize(4).allSatisfy(allowance -> {
            assertThat(allowance.used()).isEqualTo(allowance.budget().equals(budget) ? cost : 0);
            assertThat(allowance.left()).isEmpty();
        });
    }

    @Test
    void aDailyQuotaHoldsCallsBackOnlyOnceStatedAndUntilMidnightPacific() {
        clock.set(Instant.parse("2026-11-01T07:00:00Z"));
        Call rate = youTube("POST /youtube/v3/videos/rate");
        Guard stated = guard(Platforms.YOUTUBE).budget("units", 120).build();

        assertThat(countAdmitted(guard(Platforms.YOUTUBE).build(), rate, 300)).isEqualTo(300);
        assertThat(countAdmitted(stated, rate, 9)).isEqualTo(2);
        assertThat(countAdmitted(stated, youTube("GET /youtube/v3/videos").account("b"), 99))
                .isEqualTo(20);
        assertThat(goes(stated, youTube("GET /youtube/v3/search"))).isTrue();
        assertThat(goes(stated, rate.cost(0))).isTrue();

        Block block = refuse(stated, rate, OK);
        assertThat(waitOf(block)).as("the day on which the clocks go back").hasHours(25);
        assertThat(block.basis()).isEqualTo(Basis.CALENDAR);
        clock.set(block.until());
        assertThat(countAdmitted(stated, rate, 9)).isEqualTo(2);
    }

    @Test
    void aCallInFlightOverMidnightIsChargedToTheNewDayToo() {
        Guard guard = guard(Platforms.YOUTUBE).budget("units", 100).build();
        Call rate = youTube("POST /youtube/v3/videos/rate");
        var flight = inFlight(guard, rate);

        clock.set(Instant.parse("2026-12-11T08:00:00Z"));
        flight.complete(OK);

        assertThat(left(guard, rate)).isEqualTo(50);
    }

    @Test
    void aCallThatOneBudgetTurnsAwaySpendsNothingOfAnother() {
        Guard guard = guard(Platforms.LINKEDIN)
                .budget("app-day", 5)
                .budget("member-day", 3)
                .build();
        Call post = Call.of("POST", "https://api.linkedin.com/rest/posts");

        assertThat(countAdmitted(guard, post.account("a"), 20)).isEqualTo(3);
        assertThat(countAdmitted(guard, post.account("b"), 20)).isEqualTo(2);

        assertThat(guard.budgets(post.account("b")))
                .extracting(Allowance::budget, Allowance::used)
                .containsExactly(tuple("app-day", 5L), tuple("member-day", 2L));
        assertThat(refuse(guard, post.account("c"), OK).until()).isEqualTo("2026-12-11T00:00:00Z");
        assertThat(goes(
                        guard,
                        Call.of("GET", "https://api.linkedin.com/v2/userinfo").account("a")))
                .isTrue();
        assertThat(guard.budgets(Scope::isAppWide)).hasSize(2);
    }

    @Test
    void aProbeThatABudgetTurnsAwayPassesItsTurnOn() {
        Guard guard = guard(Platforms.META)
                .budget(Budget.sliding("own", 1, ofHours(1)))
                .build();
        clock.set(refuse(guard, FEED, metaError(4)).until());

        assertThat(refuse(guard, FEED, OK).rule()).isEqualTo("budget.own");

        assertThat(goes(guard, FEED.account("b"))).isTrue();
    }

    @Test
    void backgroundCallsLeaveAFifthRoundedDown() {
        Guard tiktok = guard(Platforms.TIKTOK).build();
        Guard halves =
                guard(Platforms.YOUTUBE).budget("search", 9).reservePercent(50).build();
        learn(x, TWEET, xWindow(200, 14, 13, 900));

        assertThat(countAdmitted(tiktok, INIT.background(), 9)).isEqualTo(5);
        assertThat(countAdmitted(tiktok, INIT, 9)).isEqualTo(1);
        assertThat(countAdmitted(x, TWEET.background(), 20)).isEqualTo(11);
        assertThat(countAdmitted(x, TWEET, 20)).isEqualTo(2);
        assertThat(countAdmitted(halves, youTube("GET /youtube/v3/search").background(), 20))
                .isEqualTo(5);
    }

    @Test
    void aCostThatCanNeverFitIsAnErrorAndNothingIsSent() {
        Guard guard = guard(Platforms.TIKTOK).build();
        Script script = new Script(OK);
        learn(x, TWEET, xWindow(200, 10, 9, 900));

        assertThatIllegalArgumentException()
                .isThrownBy(() -> guard.attempt(INIT.cost(7), script))
                .withMessage("A cost of 7 is above the whole limit of budget 'publish-init', which is 6");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> guard.attempt(INIT.cost(6).background(), script))
                .withMessageContaining("background");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> x.attempt(TWEET.cost(11), script))
                .withMessageContaining("'window', which is 10");
        assertThat(script.calls).isZero();
        assertThat(countAdmitted(guard, INIT.cost(6), 2)).isEqualTo(1);
    }

    @Test
    void anyBudgetCanBeOverriddenOrSwitchedOff() {
        Guard lowered = guard(Platforms.X).budget("window", 4).build();
        Guard off = guard(Platforms.X).withoutBudget("window").build();
        learn(lowered, TWEET, xWindow(200, 10, 9, 900));
        learn(off, TWEET, xWindow(200, 10, 0, 900));

        assertThat(countAdmitted(lowered, TWEET, 9)).isEqualTo(3);
        assertThat(countAdmitted(off, TWEET, 9)).isEqualTo(9);
        assertThat(waitOf(refuse(off, TWEET, xWindow(429, 10, 0, 900)))).hasSeconds(900);
        assertThat(countAdmitted(
                        guard(Platforms.TIKTOK).budget("publish-init", 8).build(), INIT, 20))
                .isEqualTo(8);
        assertThat(countAdmitted(
                        guard(Platforms.TIKTOK).withoutBudget("publish-init").build(), INIT, 20))
                .isEqualTo(20);
    }

    @Test
    @Timeout(60)
    @Tag("real-time")
    void fortyCallsOnSixteenThreadsAgainstTenInTwoSecondsMeetNo429() throws Exception {
        SimulatedHttp platform =
                new SimulatedHttp(Clock.systemUTC()).limit(10, ofSeconds(2)).signals(SimulatedHttp.Signal.RATE_LIMIT);
        ExecutorService pool = Executors.newFixedThreadPool(16);
        try (LoopbackServer server = LoopbackServer.start(platform)) {
            HttpClient http = Guard.builder(Platforms.HTTP).build().wrap(HttpClient.newHttpClient());
            Callable<Integer> call =
                    () -> http.send(HttpRequest.newBuilder(server.uri("/items")).build(), BodyHandlers.ofString())
                            .statusCode();

            call.call();
            for (Future<Integer> status : pool.invokeAll(Collections.nCopies(39, call))) {
                assertThat(status.get()).isEqualTo(200);
            }

            assertThat(platform.received()).isEqualTo(40);
        } finally {
            pool.shutdownNow();
        }
    }
}
