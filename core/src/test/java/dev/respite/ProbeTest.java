package dev.respite;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.limit.Block;
import dev.respite.platform.Basis;
import dev.respite.platform.Kind;
import dev.respite.platform.Platforms;
import dev.respite.platform.Scope;
import dev.respite.testkit.LoopbackServer;
import dev.respite.testkit.Response;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProbeTest extends Scenario {
    private final Guard meta = guard(Platforms.META).maxWait(Duration.ZERO).build();

    private void lapse() {
        clock.set(refuse(meta, FEED, metaError(4)).until());
    }

    @ParameterizedTest
    @ValueSource(strings = {"{'error':{'message':'(#4) Appl", "{'error':{'message':'(#4)',"})
    void anErrorWhoseBodyBreaksOffDoesNotEndTheBlock(String start) {
        lapse();

        assertThat(meta.attempt(FEED, () -> reply(400, start)).isRight()).isTrue();

        assertThat(waitOf(refuse(meta, FEED, metaError(4)))).hasMinutes(10);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "<html>", "{'error':{'code':190}}"})
    void anyOtherErrorDoes(String body) {
        lapse();

        assertThat(meta.attempt(FEED, () -> reply(403, body)).isRight()).isTrue();

        assertThat(waitOf(refuse(meta, FEED, metaError(4)))).hasMinutes(5);
    }

    @Test
    void oneCallGoesAndTheRestGetAShortBlockUntilItReports() {
        lapse();
        assertThat(meta.check(FEED)).isEmpty();
        assertThat(meta.check(FEED)).isEmpty();

        var probe = inFlight(meta, FEED);
        Block held = refuse(meta, FEED.account("b"), OK);
        assertThat(waitOf(held)).hasSeconds(1);
        assertThat(held.kind()).isEqualTo(Kind.WAIT);
        assertThat(meta.check(FEED)).isPresent();

        probe.complete(reply(404, ""));
        var first = inFlight(meta, FEED);
        assertThat(goes(meta, FEED)).isTrue();
        first.complete(OK);
    }

    @Test
    void aTimeoutPassesTheProbeOn() {
        lapse();

        inFlight(meta, FEED).completeExceptionally(new HttpTimeoutException("slow"));

        var second = inFlight(meta, FEED);
        assertThat(goes(meta, FEED)).isFalse();
        second.complete(OK);
        assertThat(goes(meta, FEED)).isTrue();
    }

    @Test
    void aProbeThatNeverReturnsLosesItsTurnAfter30Seconds() {
        lapse();
        var lost = inFlight(meta, FEED);

        clock.advance(ofMillis(29_999));
        assertThat(goes(meta, FEED)).isFalse();
        clock.advance(ofMillis(1));
        var second = inFlight(meta, FEED);

        lost.completeExceptionally(new IOException());
        assertThat(goes(meta, FEED))
                .as("the old probe cannot give away the new one's turn")
                .isFalse();
        second.complete(OK);
    }

    @Test
    void aRefusalThatWasInFlightOutlivesTheProbesSuccess() {
        var slow = inFlight(meta, FEED);
        lapse();
        var probe = inFlight(meta, FEED);

        slow.complete(metaError(4));
        probe.complete(OK);

        assertThat(waitOf(meta.check(FEED).orElseThrow())).hasMinutes(5);
    }

    @Test
    void aGuessDoublesForEachRefusedProbeUpToItsCeilingAndIsForgottenOnSuccess() {
        List<Long> minutes = new ArrayList<>();
        for (int i = 0; i < 6; i++) {
            Block block = refuse(meta, FEED, metaError(4));
            minutes.add(waitOf(block).toMinutes());
            clock.set(block.until());
        }
        assertThat(minutes).containsExactly(5L, 10L, 20L, 40L, 60L, 60L);

        assertThat(goes(meta, FEED)).isTrue();
        assertThat(waitOf(refuse(meta, FEED, metaError(4)))).hasMinutes(5);
    }

    @Test
    void oneProbeOfACapComesExactlyADayAfterItWasMet() {
        Guard x = guard(Platforms.X).build();
        List<Long> hours = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            clock.set(refuse(x, TWEET, reply(403, "{'errors':[{'code':185}]}")).until());
            hours.add(Duration.between(START, clock.instant()).toHours());
        }

        assertThat(hours).containsExactly(1L, 3L, 7L, 13L, 19L, 24L, 30L, 36L);
    }

    @Test
    void refusalsAlreadyInFlightDoNotDoubleIt() {
        warmUp(meta, FEED);
        var flights = IntStream.range(0, 8).mapToObj(i -> inFlight(meta, FEED)).toList();

        flights.forEach(flight -> flight.complete(metaError(4)));

        assertThat(waitOf(meta.check(FEED).orElseThrow())).hasMinutes(5);
    }

    @ParameterizedTest
    @CsvSource({"7199, 10", "7200, 5"})
    void aGuessIsForgottenAfterTwiceItsCeilingWithoutCalls(long idleSeconds, long minutes) {
        lapse();

        advance(idleSeconds);

        assertThat(waitOf(refuse(meta, FEED, metaError(4)))).hasMinutes(minutes);
    }

    @Test
    void afterCode4TheProbeMustShowUsageBelow100() {
        lapse();
        Reply full = reply(200, "{}", "X-App-Usage: {\"call_count\":100,\"total_time\":5}");

        assertThat(meta.attempt(FEED, () -> full).get()).isSameAs(full);
        Block renewed = meta.blocks().get(0);
        assertThat(waitOf(renewed)).hasMinutes(10);
        assertThat(renewed.scope()).isEqualTo(Scope.app().bucket("graph"));

        clock.set(renewed.until());
        assertThat(meta.attempt(FEED, () -> reply(200, "{}", "X-App-Usage: {\"call_count\":40}"))
                        .isRight())
                .isTrue();
        assertThat(countAdmitted(meta, FEED, 3)).isEqualTo(3);
    }

    @Test
    void aProbeThatMeetsAnotherLimitProvesNothing() {
        lapse();

        refuse(meta, FEED, metaError(17));

        var next = inFlight(meta, FEED.account("b"));
        assertThat(goes(meta, FEED.account("c"))).isFalse();
        next.complete(OK);
    }

    @Test
    void aCallUnderTwoLapsedBlocksProbesBoth() {
        var other = inFlight(meta, FEED);
        refuse(meta, FEED, metaError(17));
        other.complete(metaError(4));
        advance(300);

        var probe = inFlight(meta, FEED);
        assertThat(goes(meta, FEED.account("b"))).isFalse();
        probe.complete(OK);

        var first = inFlight(meta, FEED);
        assertThat(goes(meta, FEED)).isTrue();
        first.complete(OK);
    }

    @Test
    void aStatedWaitNeedsNoProbe() {
        Guard guard = guard(Platforms.HTTP).build();
        clock.set(refuse(guard, ITEMS, reply(413, "", "Retry-After: 60")).until());

        var first = inFlight(guard, ITEMS);

        assertThat(goes(guard, ITEMS)).isTrue();
        first.complete(OK);
    }

    @Test
    void linkedInsBare429IsProbedAfterAMinuteAndThenWaitsForMidnight() {
        Guard guard = guard(Platforms.LINKEDIN).build();
        Call post = Call.of("POST", "https://api.linkedin.com/rest/posts");

        assertThat(waitOf(refuse(guard, post, reply(429, "")))).hasSeconds(60);
        advance(60);
        Block second = refuse(guard, post, reply(429, ""));

        assertThat(second.until()).isEqualTo("2026-12-11T00:00:00Z");
        assertThat(second.basis()).isEqualTo(Basis.CALENDAR);
    }

    @Test
    void aDailyRefusalJustAfterTheResetIsTriedAgainSoon() {
        Guard guard = guard(Platforms.YOUTUBE).build();
        Call list = Call.of("GET", "https://www.googleapis.com/youtube/v3/videos");
        Reply spent = reply(403, "{'error':{'errors':[{'reason':'quotaExceeded'}]}}");
        clock.set(refuse(guard, list, spent).until());

        List<Long> minutes = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            Block block = refuse(guard, list, spent);
            minutes.add(waitOf(block).toMinutes());
            clock.set(block.until());
        }

        assertThat(minutes).containsExactly(1L, 2L, 4L, 24 * 60L - 7);
    }

    @Test
    @Timeout(60)
    void with64ThreadsTheServerSeesTheCallsInFlightAndThenOneProbe() throws Exception {
        int threads = 64;
        CountDownLatch allInFlight = new CountDownLatch(threads);
        CountDownLatch othersHeld = new CountDownLatch(threads - 1);
        AtomicBoolean probing = new AtomicBoolean();
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        try (LoopbackServer server = LoopbackServer.start(clock, request -> {
            allInFlight.countDown();
            (probing.get() ? othersHeld : allInFlight).await();
            return probing.get() ? Response.of(200, "{}") : Response.of(403, "{\"error\":{\"code\":4}}");
        })) {
            HttpClient http = HttpClient.newHttpClient();
            HttpRequest request =
                    HttpRequest.newBuilder(server.uri("/v21.0/me")).build();
            warmUp(meta, Call.of("GET", request.uri()));
            Callable<Boolean> call =
                    () -> meta.attempt(Call.of("GET", request.uri()), () -> http.send(request, BodyHandlers.ofString()))
                            .peekLeft(block -> {
                                if (probing.get()) {
                                    othersHeld.countDown();
                                }
                            })
                            .isRight();

            assertThat(successes(pool, call, threads * 10)).isZero();
            assertThat(server.requests()).isEqualTo(threads);

            advance(300);
            probing.set(true);
            assertThat(successes(pool, call, threads)).isEqualTo(1);
            assertThat(server.requests()).isEqualTo(threads + 1);
        } finally {
            pool.shutdownNow();
        }
    }

    private static int successes(ExecutorService pool, Callable<Boolean> call, int times) throws Exception {
        int count = 0;
        for (Future<Boolean> each : pool.invokeAll(Collections.nCopies(times, call))) {
            count += each.get() ? 1 : 0;
        }
        return count;
    }
}
