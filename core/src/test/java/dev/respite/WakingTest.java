package dev.respite;

import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.http.Reply;
import dev.respite.limit.Block;
import dev.respite.platform.Basis;
import dev.respite.platform.Platforms;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.ArrayList;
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
            var unused = guard.executeAsync(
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
}
