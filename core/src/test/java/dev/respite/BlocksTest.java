package dev.respite;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.limit.Allowance;
import dev.respite.limit.Block;
import dev.respite.limit.Store;
import dev.respite.platform.Basis;
import dev.respite.platform.Platforms;
import dev.respite.platform.Scope;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BlocksTest extends Scenario {
    @Test
    void aBlockedCallIsNotSentUntilTheBlockEnds() throws Exception {
        Guard guard = guard(Platforms.HTTP).build();
        Script script = new Script(retryAfter(120), OK);

        Block block = guard.attempt(ITEMS, script).getLeft();
        clock.set(block.until().minusMillis(1));
        assertThat(guard.attempt(ITEMS, script).getLeft().until()).isEqualTo(START.plusSeconds(120));
        assertThat(script.calls).isEqualTo(1);

        clock.set(block.until());
        assertThat(guard.attempt(ITEMS, script).get()).isSameAs(OK);
        assertThat(block.basis()).isEqualTo(Basis.STATED);
        assertThat(block.rule()).isEqualTo("http.retry-after");
        assertThat(block.scope()).isEqualTo(Scope.account("a").bucket("api.example.com POST /items"));
    }

    @Test
    void aLateSuccessOrAShorterSignalCannotCutABlockShort() {
        Guard guard = guard(Platforms.HTTP).build();
        var success = inFlight(guard, ITEMS);
        var shorter = inFlight(guard, ITEMS);
        var longer = inFlight(guard, ITEMS);
        refuse(guard, ITEMS, retryAfter(600));

        success.complete(OK);
        shorter.complete(retryAfter(5));
        assertThat(waitOf(guard.check(ITEMS).orElseThrow())).hasSeconds(600);

        longer.complete(retryAfter(900));
        assertThat(waitOf(guard.check(ITEMS).orElseThrow())).hasSeconds(900);
    }

    @Test
    void callsWithNoAccountAreNotTheApp() {
        Guard guard = guard(Platforms.HTTP).build();
        Call anonymous = Call.of("POST", ITEMS.uri());

        refuse(guard, anonymous, retryAfter(60));

        assertThat(guard.check(anonymous)).isPresent();
        assertThat(guard.check(ITEMS)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"120, 1000", "3600, 30000", "86400, 60000"})
    void retryAtSpreadsCallersInProportionToTheWaitAndOverAtMostAMinute(long seconds, long spread) {
        Guard guard = guard(Platforms.HTTP).build();
        refuse(guard, ITEMS, retryAfter(seconds));

        var shares = IntStream.range(0, 500)
                .mapToObj(i -> refuse(guard, ITEMS, OK))
                .mapToLong(block ->
                        Duration.between(block.until(), block.retryAt()).toMillis())
                .summaryStatistics();

        assertThat(shares.getMin()).isBetween(0L, spread / 4);
        assertThat(shares.getMax()).isBetween(spread * 3 / 4, spread);
    }

    @Test
    void aRefusalReturnsTheLongestOfTheLimitsItReports() {
        Guard guard = guard(Platforms.X).build();
        long now = START.getEpochSecond();

        Block block = refuse(
                guard,
                TWEET,
                reply(
                        429,
                        "",
                        "x-app-limit-24hour-remaining: 0",
                        "x-app-limit-24hour-reset: " + (now + 100),
                        "x-user-limit-24hour-remaining: 0",
                        "x-user-limit-24hour-reset: " + (now + 5000)));

        assertThat(waitOf(block)).hasSeconds(5000);
        assertThat(waitOf(guard.check(TWEET.account("b")).orElseThrow())).hasSeconds(100);
    }

    @Test
    void operatorsListHoldAndRelease() {
        Guard guard = guard(Platforms.X).build();
        guard.hold(Scope.account("a"), START.plusSeconds(600));
        guard.hold(Scope.app().bucket("GET /2/users/me"), START.plusSeconds(60));

        assertThat(guard.blocks())
                .extracting(Block::scope)
                .containsExactly(Scope.app().bucket("GET /2/users/me"), Scope.account("a"));
        assertThat(guard.blocks(Scope::isAppWide)).hasSize(1);
        assertThat(refuse(guard, TWEET, OK).rule()).isEqualTo("operator");
        assertThat(goes(guard, TWEET.account("b"))).isTrue();
        assertThat(guard.check(Call.of("get", "https://api.x.com/2/users/me").account("b")))
                .isPresent();

        assertThat(guard.release(Scope.account("a"))).isTrue();
        assertThat(guard.release(Scope.account("a"))).isFalse();
        assertThat(goes(guard, TWEET)).isTrue();
        advance(60);
        assertThat(guard.blocks()).isEmpty();
    }

    @Test
    void aHoldMustEndInTheNext35Days() {
        Guard guard = guard(Platforms.X).build();

        for (Instant until : List.of(START, START.plus(ofDays(36)), Instant.MAX)) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> guard.hold(Scope.app(), until))
                    .withMessageContaining("35 days");
        }
    }

    @Test
    void listenersHearEachStartAndEndOnceAndEachStartIsLoggedOnce() {
        Heard heard = new Heard();
        Guard guard = guard(Platforms.META).name("logged").listener(heard).build();
        var late = inFlight(guard, FEED);
        try (Log log = new Log()) {
            refuse(guard, FEED, metaError(4));
            advance(1);
            late.complete(metaError(4));
            refuse(guard, FEED, OK);
            advance(300);
            refuse(guard, FEED, metaError(4));
            advance(600);
            assertThat(goes(guard, FEED)).isTrue();

            assertThat(log.lines()).hasSize(2).allMatch(line -> line.startsWith("logged: STOP for app, graph until"));
        }
        assertThat(heard.events)
                .containsExactly(
                        "started", "sent", "refused", "sent", "refused", "held", "ended", "started", "sent", "refused",
                        "ended", "sent");
    }

    @Test
    void aWaitThatBecomesAStopIsAnnouncedAgain() {
        Heard heard = new Heard();
        Guard guard = guard(Platforms.X).listener(heard).build();
        Block wait = refuse(guard, TWEET, retryAfter(5));

        guard.hold(wait.scope(), START.plusSeconds(600));

        assertThat(heard.events).endsWith("ended", "started");
    }

    @Test
    void aStatedWaitEndsWithoutACall() {
        Heard heard = new Heard();
        CompletableFuture<Block> ended = new CompletableFuture<>();
        Guard guard = guard(Platforms.HTTP)
                .listener(heard)
                .listener(new GuardListener() {
                    @Override
                    public void onBlockEnded(Block block) {
                        ended.complete(block);
                    }
                })
                .build();
        refuse(guard, ITEMS, retryAfter(60));

        advance(60);

        assertThat(ended).succeedsWithin(ofSeconds(20)).extracting(Block::rule).isEqualTo("http.retry-after");
        assertThat(guard.blocks()).isEmpty();
    }

    @Test
    void faultsInListenersReadersAndTheStoreNeverFailOrRepeatACall() throws Exception {
        ManualRows broken = new ManualRows();
        broken.setDown(true);
        Guard guard = guard(Platforms.X)
                .store(broken.store())
                .reader(outcome -> {
                    throw new IllegalStateException("bug");
                })
                .listener(new GuardListener() {
                    @Override
                    public void onSent() {
                        throw new AssertionError("bug");
                    }
                })
                .build();
        Script script = new Script(xWindow(200, 10, 5, 60));

        assertThat(guard.execute(TWEET, script).status()).isEqualTo(200);
        assertThat(guard.execute(TWEET, () -> "posted")).isEqualTo("posted");
        assertThat(script.calls).isEqualTo(1);
        assertThat(waitOf(refuse(guard, TWEET, xWindow(429, 10, 0, 60)))).hasSeconds(60);
    }

    @Test
    void guardsOfOneNameShareAStore() {
        Store store = Store.inMemory();
        Guard one = guard(Platforms.X).store(store).build();

        refuse(one, TWEET, retryAfter(60));

        assertThat(guard(Platforms.X).store(store).build().check(TWEET)).isPresent();
        assertThat(guard(Platforms.X).store(store).name("other").build().check(TWEET))
                .isEmpty();
    }

    @Test
    void aGuardThatOnlyObservesReportsButSendsEverythingOnce() throws Exception {
        Heard heard = new Heard();
        CircuitBreakerRegistry breakers = CircuitBreakerRegistry.ofDefaults();
        Guard guard = guard(Platforms.YOUTUBE)
                .observeOnly(true)
                .budget("units", 60)
                .listener(heard)
                .circuitBreakerRegistry(breakers)
                .build();
        Call rate = Call.of("POST", "https://www.googleapis.com/youtube/v3/videos/rate");
        Reply spent = reply(403, "{'error':{'errors':[{'reason':'quotaExceeded'}]}}");
        Script script = new Script(OK, spent, OK, OK);

        assertThat(List.of(guard.execute(rate, script), guard.execute(rate, script), guard.execute(rate, script)))
                .containsExactly(OK, spent, OK);

        assertThat(heard.events)
                .containsExactly("sent", "started", "held", "ended", "started", "sent", "refused", "held", "sent");
        assertThat(guard.budgets(rate)).extracting(Allowance::used).containsExactly(150L);
        assertThat(guard.blocks()).hasSize(1);
        assertThat(guard.check(rate)).isEmpty();
        assertThat(breakers.getAllCircuitBreakers())
                .allMatch(breaker -> breaker.getState() == CircuitBreaker.State.CLOSED);
        guard.release(guard.blocks().get(0).scope());
        assertThat(guard.execute(rate.cost(100), script)).isSameAs(OK);
    }

    @Test
    void badSettingsNameTheirCause() {
        GuardBuilder builder = guard(Platforms.YOUTUBE);

        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder.name("a\nb"))
                .withMessageContaining("name");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder.maxWait(ofSeconds(-1)))
                .withMessageContaining("maxWait");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder.reservePercent(100))
                .withMessageContaining("reserve");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder.reservePercent(-1))
                .withMessageContaining("reserve");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder.budget("units", 0))
                .withMessageContaining("'units' must be above zero");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder.budget("unit", 5))
                .withMessage("Unknown budget of youtube 'unit'. Valid values: units, search, uploads, batch-stats");
        assertThat(builder.name(" videos ").budget(" Batch_Stats", 5).build().name())
                .isEqualTo("videos");
    }
}
