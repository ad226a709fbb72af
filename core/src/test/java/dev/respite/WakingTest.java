package dev.respite;

import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.limit.Block;
import dev.respite.platform.Basis;
import dev.respite.platform.Platforms;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A call that waits for the last place of a window, on a timer that never fires. */
class WakingTest extends Scenario {
    private final List<Duration> timers = new CopyOnWriteArrayList<>();
    private final List<Duration> waited = new CopyOnWriteArrayList<>();
    private Runnable whenHeldBack = () -> {};
    private CompletableFuture<Reply> holder;

    private final Guard guard = guard(Platforms.X)
            .timer(wait -> {
                timers.add(wait);
                return new CompletableFuture<>();
            })
            .listener(new GuardListener() {
                @Override
                public void onHeldBack(Block block) {
                    whenHeldBack.run();
                }

                @Override
                public void onWaited(Duration time) {
                    waited.add(time);
                }
            })
            .build();

    @BeforeEach
    void takeTheLastPlace() {
        assertThat(guard.attempt(TWEET, () -> xWindow(200, 10, 1, 600)).isRight())
                .isTrue();
        holder = inFlight(guard, TWEET);
    }

    private void freeThePlace() {
        holder.complete(reply(500, ""));
    }

    @Test
    void itIsToldToTryAgainInASecond() {
        Block block = guard.check(TWEET).orElseThrow();

        assertThat(waitOf(block)).hasSeconds(1);
        assertThat(block.basis()).isEqualTo(Basis.GUESS);
    }

    @Test
    void itSleepsThroughRepliesThatChangeNothingForIt() {
        Call other = TWEET.account("b");
        assertThat(guard.attempt(other, () -> xWindow(200, 10, 3, 600)).isRight())
                .isTrue();
        var flying = List.of(inFlight(guard, other), inFlight(guard, other), inFlight(guard, other));
        var waiting = guard.executeAsync(other, () -> completedFuture(OK), Runnable::run);

        flying.get(0).complete(xWindow(200, 10, 2, 600));
        flying.get(1).complete(xWindow(200, 10, 1, 600));
        assertThat(waited).isEmpty();

        flying.get(2).complete(reply(500, ""));
        assertThat(waiting).isCompleted();
    }

    @Test
    void itSleepsOnceAndGoesAsSoonAsTheReplyFreesThePlace() {
        var waiting = guard.executeAsync(TWEET, () -> completedFuture(OK));
        assertThat(timers).containsExactly(ofSeconds(1));
        assertThat(waited).isEmpty();

        freeThePlace();

        assertThat(waiting).succeedsWithin(ofSeconds(10)).isSameAs(OK);
        assertThat(waited).hasSize(1);
    }

    @Test
    void aReplyThatComesBeforeItIsAsleepIsNotMissed() {
        whenHeldBack = this::freeThePlace;

        var waiting = guard.executeAsync(TWEET, () -> completedFuture(OK));

        assertThat(timers).isEmpty();
        assertThat(waiting).succeedsWithin(ofSeconds(10)).isSameAs(OK);
    }

    @Test
    void aLongQueueOnADirectExecutorIsSentWholeAndInOrder() {
        List<Integer> sent = new ArrayList<>();
        for (int i = 0; i < 10_000; i++) {
            int number = i;
            var _ = guard.executeAsync(
                    TWEET,
                    () -> {
                        sent.add(number);
                        return completedFuture(OK);
                    },
                    Runnable::run);
        }

        holder.complete(xWindow(200, 20_000, 19_999, 1_500));

        assertThat(sent).hasSize(10_000).isSorted();
    }

    @Test
    void aCallerAheadThatLeavesBeforeItIsAsleepIsNotWaitedFor() {
        Call me = Call.of("GET", "https://api.x.com/2/users/me").account("a");
        var flying = Stream.generate(() -> inFlight(guard, me)).limit(4).toList();
        var ahead = guard.executeAsync(me, () -> completedFuture(OK), neverRun -> {});
        flying.get(0).complete(reply(500, ""));
        whenHeldBack = () -> ahead.cancel(true);

        assertThat(guard.executeAsync(me, () -> completedFuture(OK))).succeedsWithin(ofSeconds(10));
    }

    @Test
    void aReleaseThatComesBeforeItIsAsleepIsNotMissed() {
        Call other = TWEET.account("b");
        Block block = refuse(guard, other, xWindow(429, 10, 0, 5));
        whenHeldBack = () -> guard.release(block.scope());

        assertThat(guard.executeAsync(other, () -> completedFuture(OK))).succeedsWithin(ofSeconds(10));
    }

    @Test
    void aCallerThatIsWokenByClosingIsNeverSent() {
        List<Runnable> resumed = new ArrayList<>();
        var waiting = guard.executeAsync(TWEET, () -> completedFuture(OK), resumed::add);

        guard.close();
        freeThePlace();
        resumed.remove(0).run();

        assertThat(waiting).failsWithin(ofSeconds(10)).withThrowableThat().withCauseInstanceOf(BlockedException.class);
    }
}
