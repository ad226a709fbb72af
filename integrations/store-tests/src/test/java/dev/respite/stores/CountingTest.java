package dev.respite.stores;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.respite.Guard;
import dev.respite.Permit;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.limit.Allowance;
import dev.respite.limit.Block;
import dev.respite.platform.Platforms;
import dev.respite.testkit.SimulatedMeta;
import dev.respite.testkit.SimulatedX;
import dev.respite.testkit.SimulatedYouTube;
import java.net.SocketTimeoutException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Each call counts exactly once, and a wrong figure is put right, whichever instance makes the next call. */
@ParameterizedClass
@EnumSource(Backend.class)
class CountingTest extends OnStore {
    private static final Instant RESET = START.plusSeconds(900);

    @Test
    void aStoreThatStallsUnderAHundredWritesCountsEachOnce() {
        SimulatedYouTube youtube = new SimulatedYouTube(clock);
        Wire wire = wire(Duration.ofMillis(300));
        Guard guard =
                instance(Platforms.YOUTUBE, wire.store).budget("units", 10_000).build();
        attempt(guard, YOUTUBE_COMMENT, youtube);

        wire.stall();
        inParallel(100, i -> attempt(guard, YOUTUBE_COMMENT, youtube));
        wire.mend();
        await(wire.store::isAvailable);

        assertThat(youtube.unitsUsed()).isEqualTo(5_050);
        Guard fresh = instance(Platforms.YOUTUBE).budget("units", 10_000).build();
        assertThat(Stream.of(guard, fresh).map(each -> used(each, YOUTUBE_COMMENT, "units")))
                .containsOnly(5_050L);
    }

    @Test
    void laterRepliesPutRightAResetThatIsThirtyDaysAway() {
        Guard one = instance(Platforms.X).build();
        Guard other = instance(Platforms.X).build();
        one.attempt(X_ME, () -> window(75, 1, START.plus(Duration.ofDays(30))));
        eventually(() -> assertThat(used(other, X_ME, "window")).isEqualTo(74));
        clock.advance(Duration.ofSeconds(1));

        other.attempt(X_ME, () -> window(75, 70, RESET));

        eventually(() -> assertThat(one.budgets(X_ME))
                .singleElement()
                .returns(5L, Allowance::used)
                .returns(Optional.of(RESET), Allowance::resetsAt));
        assertThat(goes(one, X_ME)).isTrue();
    }

    @Test
    void releaseLetsCallsGoAfterSuchAReplyEverywhereAndAfterARestart() {
        Guard one = instance(Platforms.X).build();
        Guard other = instance(Platforms.X).build();
        one.attempt(X_ME, () -> window(75, 0, START.plus(Duration.ofDays(30))));
        await(() -> !other.blocks().isEmpty());

        assertThat(other.release(other.check(X_ME).orElseThrow().scope())).isTrue();

        assertThat(goes(other, X_ME)).isTrue();
        await(() -> goes(one, X_ME));
        assertThat(goes(instance(Platforms.X).build(), X_ME)).isTrue();
    }

    @Test
    void releaseLetsCallsGoThatABudgetHolds() {
        Supplier<Guard> start =
                () -> instance(Platforms.YOUTUBE).budget("units", 100).build();
        Guard one = start.get();
        Guard other = start.get();
        assertThat(goes(one, YOUTUBE_COMMENT) && goes(other, YOUTUBE_COMMENT)).isTrue();
        Block spent = one.attempt(YOUTUBE_COMMENT, () -> OK).getLeft();

        assertThat(one.release(spent.scope())).isTrue();

        assertThat(goes(one, YOUTUBE_COMMENT)).isTrue();
        await(() -> goes(other, YOUTUBE_COMMENT));
        assertThat(goes(start.get(), YOUTUBE_COMMENT)).isFalse();
    }

    @Test
    void aLateReplyThatNamesAnotherBucketIsSubtractedOnce() {
        Call read = call("GET", "https://bsky.social/xrpc/app.bsky.feed.getTimeline");
        Call post = call("POST", "https://bsky.social/xrpc/com.atproto.repo.createRecord");
        Guard guard = instance(Platforms.BLUESKY).build();
        guard.attempt(read, () -> bluesky(3000, 300, 2999));
        guard.attempt(post, () -> bluesky(3000, 300, 2998));
        List<Permit> posts = Stream.generate(() -> guard.permit(post)).limit(3).toList();
        clock.advance(Duration.ofMillis(50));

        // This figure already includes the three posts.
        guard.attempt(read, () -> bluesky(3000, 300, 2994));
        clock.advance(Duration.ofMillis(50));
        posts.forEach(late -> late.record(bluesky(5000, 3600, 4900)));

        assertThat(guard.budgets(read)).map(Allowance::used).containsExactly(6L);
        assertThat(instance(Platforms.BLUESKY).build().budgets(read))
                .map(Allowance::used)
                .containsExactly(6L);
    }

    private static Reply bluesky(int limit, int seconds, int remaining) {
        return Reply.of(
                200,
                Map.of(
                        "ratelimit-limit", List.of("" + limit),
                        "ratelimit-remaining", List.of("" + remaining),
                        "ratelimit-reset", List.of("" + (START.getEpochSecond() + seconds)),
                        "ratelimit-policy", List.of(limit + ";w=" + seconds)),
                "{}");
    }

    @Test
    void callsThatTimeOutCountAgainstAKnownWindow() {
        SimulatedX x = new SimulatedX(clock).limit(10, Duration.ofMinutes(15));
        List<Guard> guards =
                List.of(instance(Platforms.X).build(), instance(Platforms.X).build());
        attempt(guards.get(0), X_ME, x);
        eventually(() -> assertThat(used(guards.get(1), X_ME, "window")).isOne());

        for (int i = 0; i < 40; i++) {
            Guard guard = guards.get(i % 2);
            var _ = catchThrowable(() -> guard.attempt(X_ME, () -> {
                send(x, X_ME);
                throw new SocketTimeoutException("Read timed out");
            }));
            clock.advance(Duration.ofSeconds(10));
        }

        assertThat(x.received()).isEqualTo(10);
    }

    @Test
    void thePlaceOfACallThatHangsEndsWithItsWindow() {
        SimulatedX x = new SimulatedX(clock).limit(5, Duration.ofSeconds(5));
        Guard hanging = instance(Platforms.X).build();
        Guard other = instance(Platforms.X).build();
        attempt(hanging, X_ME, x);
        for (int i = 0; i < 4; i++) {
            assertThat(permit(hanging, X_ME)).isPresent();
            send(x, X_ME);
        }

        for (int window = 2; window <= 5; window++) {
            clock.advance(Duration.ofSeconds(6));
            IntStream.range(0, 8).forEach(i -> attempt(other, X_ME, x));
            assertThat(x.accepted()).isEqualTo(5L * window);
        }
        assertThat(x.refused()).isZero();
    }

    @Test
    void eightInstancesOnASmallMetaAppShareThePace() {
        SimulatedMeta meta = new SimulatedMeta(clock);
        List<Guard> guards =
                Stream.generate(() -> instance(Platforms.META).build()).limit(8).toList();

        // Between them they offer 480 calls an hour, of which the app may make 200.
        for (int minute = 0; minute < 90; minute++) {
            for (Guard guard : guards) {
                attempt(guard, META_FEED, meta);
                clock.advance(MINUTE.dividedBy(8));
            }
        }

        assertThat(meta.refused()).isZero();
        assertThat(meta.accepted()).isGreaterThan(200);
    }

    @Test
    void aUsersCapOnAReportedWindowIsObeyed() {
        Call listing = call("GET", "https://oauth.reddit.com/r/java/new");
        List<Guard> guards = Stream.generate(
                        () -> instance(Platforms.REDDIT).budget("window", 5).build())
                .limit(2)
                .toList();
        AtomicInteger sent = new AtomicInteger();
        Guard.Send<Reply, RuntimeException> send = () -> Reply.of(
                200,
                Map.of(
                        "x-ratelimit-used", List.of("" + sent.incrementAndGet()),
                        "x-ratelimit-remaining", List.of((1000 - sent.get()) + ".0"),
                        "x-ratelimit-reset", List.of("600")),
                "{}");
        guards.get(0).attempt(listing, send);
        eventually(() -> assertThat(used(guards.get(1), listing, "window")).isOne());

        IntStream.range(0, 20).forEach(i -> guards.get(i % 2).attempt(listing, send));

        assertThat(sent).hasValue(5);
    }

    @Test
    void aServerWhoseClockIsBehindRefusesAPunctualCallerOnlyOnce() {
        SimulatedX x = new SimulatedX(Clock.offset(clock, Duration.ofMillis(-900))).limit(2, Duration.ofSeconds(10));
        Guard guard = instance(Platforms.X).build();

        while (x.accepted() < 100) {
            attempt(guard, X_ME, x).peekLeft(block -> clock.set(block.until()));
        }

        assertThat(x.refused()).isLessThanOrEqualTo(1);
    }
}
