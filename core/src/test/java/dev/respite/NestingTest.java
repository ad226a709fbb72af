package dev.respite;

import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.platform.Budget;
import dev.respite.platform.Platforms;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.Test;

/** An inner {@code execute} stands for a guarded client here. */
class NestingTest extends Scenario {
    private static final Call MEDIA = Call.of("POST", "https://api.example.com/media");
    private static final Call LOOKUP = Call.of("GET", "https://api.example.com/lookup");
    private static final Call INNER = Call.of("POST", ITEMS.uri()).accountFromToken("Bearer secret");

    private final Heard heard = new Heard();
    private final Guard guard = guard(Platforms.HTTP)
            .budget(Budget.sliding("own", 100, ofHours(1)))
            .listener(heard)
            .build();

    private long used(Call call) {
        return guard.budgets(call).get(0).used();
    }

    @Test
    void theInnerCallIsNotChargedOrRetriedTwice() {
        Script script = new Script(retryAfter(1));

        assertThatThrownBy(() -> guard.execute(ITEMS.cost(5), () -> guard.execute(INNER, script)))
                .isInstanceOf(BlockedException.class);

        assertThat(script.calls).isEqualTo(3);
        assertThat(used(ITEMS)).isEqualTo(15);
        assertThat(heard.events).filteredOn("sent"::equals).hasSize(3);
    }

    @Test
    void aRefusalIsSeenThroughAnExceptionOfTheLambdasOwn() {
        var result = guard.attempt(ITEMS, () -> {
            try {
                return guard.execute(INNER, () -> retryAfter(60));
            } catch (BlockedException e) {
                throw new IllegalStateException("could not post", e);
            }
        });

        assertThat(waitOf(result.getLeft())).hasSeconds(60);
    }

    @Test
    void aDenialThatTheLambdaWorkedAroundIsNotItsOutcome() throws Exception {
        refuse(guard, LOOKUP.account("a"), retryAfter(5));
        Script post = new Script(reply(201, ""), new IOException("timed out"));
        Guard.Send<Reply, Exception> lambda = () -> {
            guard.attempt(LOOKUP, () -> OK);
            return post.send();
        };

        assertThat(guard.execute(ITEMS, lambda).status()).isEqualTo(201);
        assertThatThrownBy(() -> guard.execute(ITEMS, lambda)).hasMessage("timed out");
        assertThat(post.calls).isEqualTo(2);
        assertThat(guard.attempt(ITEMS, () -> guard.attempt(LOOKUP, () -> OK)).isLeft())
                .isTrue();
    }

    @Test
    void aReadBeforeTheRefusalIsSimplyRepeatedAndEachRequestIsChargedOnce() throws Exception {
        Script lookup = new Script(OK);
        Script post = new Script(retryAfter(1), OK);

        guard.execute(ITEMS, () -> {
            guard.execute(LOOKUP, lookup);
            return guard.execute(INNER, post);
        });

        assertThat(List.of(lookup.calls, post.calls)).containsOnly(2);
        assertThat(List.of(used(LOOKUP.account("a")), used(ITEMS))).containsOnly(2L);
    }

    @Test
    void afterAWriteARefusalGoesToTheLambdaAndNothingIsRepeated() throws Exception {
        Script upload = new Script(OK);
        Script post = new Script(retryAfter(1), OK);

        Reply reply = guard.execute(ITEMS, () -> {
            guard.execute(MEDIA, upload);
            return guard.execute(INNER, post);
        });

        assertThat(reply.status()).isEqualTo(429);
        assertThat(List.of(upload.calls, post.calls)).containsOnly(1);
        assertThat(heard.events).containsOnlyOnce("refused");
        assertThat(guard.check(ITEMS)).isPresent();
    }

    @Test
    void afterAWriteAnUnguardedRefusalIsLearnedButNotRepeated() throws Exception {
        Script upload = new Script(OK);

        var result = guard.attempt(ITEMS, () -> {
            guard.execute(MEDIA, upload);
            return retryAfter(1);
        });

        assertThat(result.get().status()).isEqualTo(429);
        assertThat(guard.check(ITEMS)).isPresent();
    }

    @Test
    void afterAWriteEvenOneInFlightAHeldRequestIsNoBlockedException() {
        refuse(guard, LOOKUP.account("a"), retryAfter(5));

        PartlySentException thrown = catchThrowableOfType(
                PartlySentException.class,
                () -> guard.execute(ITEMS, () -> {
                    var _ = inFlight(guard, MEDIA);
                    return guard.execute(LOOKUP, () -> OK);
                }));

        assertThat(waitOf(thrown.block())).hasSeconds(5);
        assertThat(waits).isEmpty();
    }

    @Test
    void aWriteThatWasTurnedDownDoesNotCount() {
        var result = guard.attempt(ITEMS, () -> {
            guard.execute(INNER, () -> reply(401, ""));
            return guard.execute(INNER, () -> retryAfter(5));
        });

        assertThat(result.isLeft()).isTrue();
    }

    @Test
    void aWriteThroughAnotherGuardCounts() {
        Guard other = guard(Platforms.X).build();

        var result = guard.attempt(ITEMS, () -> {
            other.execute(TWEET, () -> OK);
            return retryAfter(5);
        });

        assertThat(result.get().status()).isEqualTo(429);
    }

    @Test
    void anotherGuardsBlockAfterAWriteIsNoBlockedExceptionEither() {
        Guard other = guard(Platforms.X).build();

        assertThatThrownBy(() -> guard.execute(ITEMS, () -> {
                    guard.execute(INNER, () -> OK);
                    return other.execute(TWEET, () -> retryAfter(600));
                }))
                .isInstanceOf(PartlySentException.class);
    }

    @Test
    void anInnerBackgroundCallStillLeavesTheReserve() {
        for (int i = 0; i < 100; i++) {
            guard.attempt(ITEMS, () -> guard.execute(INNER.background(), () -> OK));
        }

        assertThat(used(ITEMS)).isEqualTo(80);
    }

    @Test
    void aSpentBodyIsNotSentAgainByTheOuterCall() {
        Script script = new Script(retryAfter(1), OK);

        assertThatThrownBy(() -> guard.execute(ITEMS, () -> guard.execute(INNER.oneShot(), script)))
                .isInstanceOf(BlockedException.class);

        assertThat(script.calls).isEqualTo(1);
    }

    @Test
    void theContextCarriesTheLambdaToAnotherThreadButNotPastItsEnd() {
        clock.set(refuse(guard, ITEMS, reply(429, "")).until());
        List<Executor> contexts = new ArrayList<>();
        List<Boolean> went = new ArrayList<>();

        guard.execute(ITEMS, () -> {
            contexts.add(Guard.context());
            return CompletableFuture.runAsync(() -> contexts.get(0).execute(() -> went.add(goes(guard, INNER))))
                    .join();
        });
        contexts.get(0).execute(() -> went.add(goes(guard, INNER)));

        assertThat(went).containsExactly(true, true);
        assertThat(List.of(used(ITEMS), used(INNER))).containsExactly(2L, 1L);
    }
}
