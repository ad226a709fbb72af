package dev.respite;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.limit.Block;
import dev.respite.platform.Kind;
import dev.respite.platform.Platform;
import dev.respite.platform.Platforms;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ExecuteTest extends Scenario {
    private final Heard heard = new Heard();
    private final Guard guard = guard(Platforms.HTTP).listener(heard).build();

    private static Block blockOf(Guard guard, Call call, Script script) {
        return catchThrowableOfType(BlockedException.class, () -> guard.execute(call, script))
                .block();
    }

    @Test
    void sitsOutAShortWaitExactlyAndSendsAgain() throws Exception {
        Script script = new Script(retryAfter(3), OK);

        assertThat(guard.execute(ITEMS, script)).isSameAs(OK);

        assertThat(waits).containsExactly(ofSeconds(3));
        assertThat(heard.events).containsExactly("started", "sent", "refused", "waited PT3S", "ended", "sent");
    }

    @Test
    void maxWaitBoundsAllWaitsTogether() {
        Script script = new Script(retryAfter(6));

        assertThat(waitOf(blockOf(guard, ITEMS, script))).hasSeconds(6);

        assertThat(waits).containsExactly(ofSeconds(6));
        assertThat(script.calls).isEqualTo(2);
    }

    @Test
    void aWaitOfExactlyMaxWaitIsSatOutAndALongerOneIsNot() throws Exception {
        assertThat(guard.execute(ITEMS, new Script(retryAfter(10), OK))).isSameAs(OK);
        assertThat(waitOf(blockOf(guard, ITEMS, new Script(retryAfter(11))))).hasSeconds(11);
        assertThat(waits).containsExactly(ofSeconds(10));
    }

    @Test
    void withNoTimeItWaitsASecondDoublingForThreeAttempts() {
        Script script = new Script(reply(429, ""));

        assertThat(waitOf(blockOf(guard, ITEMS, script))).hasSeconds(4);

        assertThat(waits).containsExactly(ofSeconds(1), ofSeconds(2));
        assertThat(script.calls).isEqualTo(3);
    }

    @Test
    void beingHeldBackSpendsNoAttempt() throws Exception {
        refuse(guard, ITEMS, retryAfter(1));
        Script script = new Script(retryAfter(1), retryAfter(1), OK);

        assertThat(guard.execute(ITEMS, script)).isSameAs(OK);
        assertThat(waits).hasSize(3);
    }

    @Test
    void aStopIsNeverRetriedHoweverLongTheCallerWouldWait() {
        Script script = new Script(metaError(4, "Retry-After: 1"));

        assertThat(blockOf(guard(Platforms.META).maxWait(ofDays(400)).build(), FEED, script)
                        .kind())
                .isEqualTo(Kind.STOP);

        assertThat(script.calls).isEqualTo(1);
        assertThat(waits).isEmpty();
    }

    @Test
    void failuresAndOutagesPassThroughAfterOneSend() throws Exception {
        IOException dropped = new IOException("dropped");
        Reply outage = reply(503, "", "Retry-After: 1");
        Script script = new Script(dropped, reply(500, ""), outage);

        assertThatThrownBy(() -> guard.execute(ITEMS, script)).isSameAs(dropped);
        assertThat(guard.execute(ITEMS, script).status()).isEqualTo(500);
        assertThat(guard.execute(ITEMS, script)).isSameAs(outage);
        assertThat(script.calls).isEqualTo(3);
        assertThat(guard.<Object, RuntimeException>execute(ITEMS, () -> null)).isNull();
    }

    @Test
    void aRefusalOfAGetInAnswerToAPostMeansARedirectAndIsNotResent() throws Exception {
        Script script = new Script(retryAfter(1).to(Call.of("GET", "https://api.example.com/items/1")), OK);

        assertThat(guard.execute(ITEMS, script).status()).isEqualTo(429);
    }

    @Test
    void aOneShotBodyWaitsItsTurnButIsNotSentTwice() {
        refuse(guard, ITEMS, retryAfter(2));
        Script script = new Script(retryAfter(1), OK);

        blockOf(guard, ITEMS.oneShot(), script);

        assertThat(script.calls).isEqualTo(1);
        assertThat(waits).containsExactly(ofSeconds(2));
    }

    @Test
    void aLimitOnARecipientDelaysOnlyThatCall() throws Exception {
        Guard meta = guard(Platforms.META).build();

        assertThat(meta.execute(FEED, new Script(metaError(131056), metaError(131056), OK)))
                .isSameAs(OK);

        assertThat(waits).containsExactly(ofSeconds(1), ofSeconds(2));
        assertThat(meta.blocks()).isEmpty();
    }

    @Test
    void onlyDiscardedRepliesAreClosed() throws Exception {
        List<String> closed = new ArrayList<>();

        guard.execute(
                ITEMS,
                new Script(retryAfter(1).closing(() -> closed.add("retried")), OK.closing(() -> closed.add("kept"))));
        refuse(guard, ITEMS, retryAfter(1).closing(() -> closed.add("left")));

        assertThat(closed).containsExactly("retried", "left");
    }

    @Test
    void aReaderFindsTheReplyInACauseChain() {
        Guard reading = guard(Platforms.HTTP)
                .reader(outcome -> outcome instanceof IOException ? retryAfter(90) : null)
                .build();

        assertThat(waitOf(blockOf(reading, ITEMS, new Script(new IllegalStateException(new IOException())))))
                .hasSeconds(90);
    }

    @Test
    void decorateSupplierExecutesEachTime() {
        Iterator<Reply> replies = List.of(retryAfter(1), OK, retryAfter(60)).iterator();
        Supplier<Reply> post = guard.decorateSupplier(ITEMS, replies::next);

        assertThat(post.get()).isSameAs(OK);
        assertThatThrownBy(post::get)
                .isInstanceOf(BlockedException.class)
                .hasMessageContaining("WAIT for account \"a\"");
    }

    @Test
    void anInterruptEndsTheWaitWithTheBlockAndKeepsTheFlag() {
        Guard real =
                Guard.builder(Platforms.HTTP).clock(clock).maxWait(ofHours(1)).build();
        Script script = new Script(retryAfter(3000));

        Thread.currentThread().interrupt();
        Block block = blockOf(real, ITEMS, script);

        assertThat(Thread.interrupted()).isTrue();
        assertThat(waitOf(block)).hasSeconds(3000);
        assertThat(script.calls).isEqualTo(1);
    }

    /** On this timer no wait ends by itself. */
    private Guard frozen(Platform platform) {
        return guard(platform).timer(wait -> new CompletableFuture<>()).build();
    }

    @Test
    void aWaiterWakesAsSoonAsTheProbeReportsOrAnOperatorReleases() {
        Guard meta = frozen(Platforms.META);
        clock.set(refuse(meta, FEED, metaError(4)).until());
        var probe = inFlight(meta, FEED);
        var waiting = meta.executeAsync(FEED, () -> completedFuture(OK));
        assertThat(waiting).isNotDone();

        probe.complete(OK);
        assertThat(waiting).succeedsWithin(ofSeconds(20)).isSameAs(OK);

        Block block = refuse(meta, FEED, retryAfter(5));
        var released = meta.executeAsync(FEED, () -> completedFuture(OK));
        meta.release(block.scope());
        assertThat(released).succeedsWithin(ofSeconds(20));
    }

    @Test
    void theAsyncFormRetriesAndFailsAsTheBlockingOneDoes() {
        Iterator<Reply> replies = List.of(retryAfter(2), OK, retryAfter(60)).iterator();

        assertThat(guard.executeAsync(ITEMS, () -> completedFuture(replies.next())))
                .succeedsWithin(ofSeconds(20))
                .isSameAs(OK);
        assertThat(guard.executeAsync(ITEMS, () -> CompletableFuture.completedStage(replies.next())))
                .failsWithin(ofSeconds(20))
                .withThrowableThat()
                .withCauseInstanceOf(BlockedException.class);
        assertThat(waits).containsExactly(ofSeconds(2));
    }

    @Test
    void aSupplierThatThrowsOnALaterAttemptFailsTheFuture() {
        Iterator<Reply> replies = List.of(retryAfter(1)).iterator();

        assertThat(guard.executeAsync(ITEMS, () -> completedFuture(replies.next())))
                .failsWithin(ofSeconds(20))
                .withThrowableThat()
                .withCauseInstanceOf(NoSuchElementException.class);
    }

    @Test
    void cancellingEndsTheWaitAndNothingMoreIsSent() {
        CompletableFuture<Boolean> timer = new CompletableFuture<>();
        Guard waiting =
                guard(Platforms.HTTP).listener(heard).timer(wait -> timer).build();
        var result = waiting.executeAsync(ITEMS, () -> completedFuture(retryAfter(2)));

        result.cancel(false);
        advance(2);
        timer.complete(true);

        assertThat(ForkJoinPool.commonPool().awaitQuiescence(20, TimeUnit.SECONDS))
                .isTrue();
        assertThat(heard.events).containsOnlyOnce("sent").doesNotContain("waited PT2S");
    }

    @Test
    void cancellingAProbeCancelsItsRequestAndPassesItsTurnOn() {
        clock.set(refuse(guard, ITEMS, reply(429, "")).until());
        CompletableFuture<Reply> request = new CompletableFuture<>();

        guard.executeAsync(ITEMS, () -> request).cancel(true);

        assertThat(request).isCancelled();
        assertThat(guard.check(ITEMS)).isEmpty();
    }

    @Test
    void manyWaitingCallsHoldNoThreads() {
        Guard real =
                Guard.builder(Platforms.HTTP).clock(clock).maxWait(ofHours(1)).build();
        Block block = refuse(real, ITEMS, retryAfter(3000));
        int threads = Thread.activeCount();

        var waiting = IntStream.range(0, 2000)
                .mapToObj(i -> real.executeAsync(ITEMS, () -> completedFuture(OK)))
                .toList();

        assertThat(Thread.activeCount()).isLessThan(threads + 5);
        real.release(block.scope());
        assertThat(CompletableFuture.allOf(waiting.toArray(CompletableFuture[]::new)))
                .succeedsWithin(ofSeconds(30));
    }
}
