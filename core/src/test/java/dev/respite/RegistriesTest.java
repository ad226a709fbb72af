package dev.respite;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.limit.Allowance;
import dev.respite.limit.Block;
import dev.respite.platform.Budget;
import dev.respite.platform.Kind;
import dev.respite.platform.Platform;
import dev.respite.platform.Platforms;
import dev.respite.platform.Scope;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreaker.State;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import io.github.resilience4j.ratelimiter.RateLimiter;
import io.github.resilience4j.ratelimiter.RateLimiterConfig;
import io.github.resilience4j.ratelimiter.RateLimiterRegistry;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import io.github.resilience4j.retry.RetryRegistry;
import io.github.resilience4j.retry.event.RetryEvent;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class RegistriesTest extends Scenario {
    private final RetryRegistry retries = RetryRegistry.ofDefaults();
    private final CircuitBreakerRegistry breakers = CircuitBreakerRegistry.ofDefaults();
    private final RateLimiterRegistry limiters = RateLimiterRegistry.ofDefaults();

    private GuardBuilder app(Platform platform) {
        return guard(platform)
                .name("app")
                .maxWait(ofMinutes(1))
                .retryRegistry(retries)
                .circuitBreakerRegistry(breakers)
                .rateLimiterRegistry(limiters);
    }

    @Test
    void theNamedRetrySuppliesAttemptsAndTheFallbackInterval() throws Exception {
        Retry retry = retries.retry(
                "app",
                RetryConfig.custom().maxAttempts(4).waitDuration(ofSeconds(2)).build());
        Reply bare = reply(429, "");

        assertThat(app(Platforms.HTTP).build().execute(ITEMS, new Script(bare, bare, retryAfter(7), OK)))
                .isSameAs(OK);

        assertThat(waits).containsExactly(ofSeconds(2), ofSeconds(4), ofSeconds(7));
        assertThat(retry.getMetrics().getNumberOfSuccessfulCallsWithRetryAttempt())
                .isEqualTo(1);
    }

    @Test
    void aUsersRetryOfEverythingDoesNotMakeTheGuardResend() {
        List<RetryEvent> events = new ArrayList<>();
        retries.retry("app").getEventPublisher().onEvent(events::add);
        Script script = new Script(new IOException());

        assertThatThrownBy(() -> app(Platforms.HTTP).build().execute(ITEMS, script))
                .isInstanceOf(IOException.class);

        assertThat(script.calls).isEqualTo(1);
        assertThat(events).isEmpty();
    }

    @Test
    void itsEventsCarryTheRealWaitAndItsMetricsCountEachOutcome() throws Exception {
        Guard guard = app(Platforms.HTTP).build();
        Retry retry = retries.retry("app");
        List<Duration> announced = new ArrayList<>();
        retry.getEventPublisher()
                .onRetry(event -> announced.add(event.getWaitInterval()))
                .onSuccess(event -> {
                    throw new IllegalStateException("a consumer's bug");
                });

        guard.execute(ITEMS, new Script(OK));
        guard.execute(ITEMS, new Script(retryAfter(7), OK));
        assertThatThrownBy(() -> guard.execute(ITEMS, new Script(new IOException())))
                .isInstanceOf(IOException.class);
        refuse(guard, ITEMS.account("b"), retryAfter(7));
        assertThatThrownBy(() -> guard.execute(ITEMS, new Script(reply(429, ""))))
                .isInstanceOf(BlockedException.class);

        assertThat(announced).containsExactly(ofSeconds(7), ofSeconds(1), ofSeconds(2));
        Retry.Metrics metrics = retry.getMetrics();
        assertThat(metrics.getNumberOfSuccessfulCallsWithoutRetryAttempt()).isEqualTo(1);
        assertThat(metrics.getNumberOfSuccessfulCallsWithRetryAttempt()).isEqualTo(1);
        assertThat(metrics.getNumberOfFailedCallsWithoutRetryAttempt()).isEqualTo(2);
        assertThat(metrics.getNumberOfFailedCallsWithRetryAttempt()).isEqualTo(1);
    }

    @Test
    void anAppBlockOpensTheAppsBreakerUntilItEnds() {
        Guard guard = app(Platforms.META).build();
        CircuitBreaker breaker = breakers.circuitBreaker("app");
        refuse(guard, FEED.account("b"), metaError(17));
        assertThat(breaker.getState()).isEqualTo(State.CLOSED);

        var late = inFlight(guard, FEED);
        refuse(guard, FEED, metaError(4));
        late.complete(metaError(4, "Retry-After: 3600"));
        advance(3599);
        assertThat(breaker.tryAcquirePermission()).isFalse();

        advance(1);
        assertThat(goes(guard, FEED)).isTrue();
        assertThat(breaker.getState()).isEqualTo(State.CLOSED);
        assertThat(breakers.getAllCircuitBreakers()).hasSize(1);
    }

    @Test
    void aBucketsBlockOpensABreakerOfItsOwn() {
        Guard guard = app(Platforms.X).build();

        Block block = refuse(guard, TWEET, reply(429, "{'title':'UsageCapExceeded'}"));
        assertThat(breakers.circuitBreaker("app.writes").getState()).isEqualTo(State.OPEN);
        assertThat(breakers.circuitBreaker("app").getState()).isEqualTo(State.CLOSED);

        guard.release(block.scope());
        assertThat(breakers.circuitBreaker("app.writes").getState()).isEqualTo(State.CLOSED);
    }

    @Test
    void bucketBreakersDoNotPileUp() {
        Guard guard = app(Platforms.HTTP).build();

        for (int host = 0; host < 500; host++) {
            guard.hold(Scope.app().bucket("host" + host), START.plusSeconds(5));
            guard.release(Scope.app().bucket("host" + host));
        }

        assertThat(breakers.getAllCircuitBreakers()).hasSize(101);
    }

    @Test
    void onlyABreakerThatIsForcedOpenStopsTheGuard() {
        breakers.circuitBreaker("app.reads").transitionToForcedOpenState();
        Guard guard = app(Platforms.X).build();
        CircuitBreaker breaker = breakers.circuitBreaker("app");
        assertThat(guard.check(Call.of("GET", TWEET.uri()))).isPresent();

        breaker.transitionToOpenState();
        assertThat(goes(guard, TWEET)).isTrue();

        breaker.transitionToForcedOpenState();
        assertThat(refuse(guard, TWEET, OK).kind()).isEqualTo(Kind.STOP);
        guard.hold(Scope.app(), START.plusSeconds(5));
        guard.release(Scope.app());
        assertThat(breaker.getState()).isEqualTo(State.FORCED_OPEN);

        breaker.reset();
        assertThat(goes(guard, TWEET)).isTrue();
    }

    @Test
    @Timeout(30)
    void aRateLimiterPacesTheAppWithoutParkingOrSpendingBudgets() {
        Guard guard = app(Platforms.YOUTUBE).build();
        RateLimiter limiter = limiters.rateLimiter(
                "app",
                RateLimiterConfig.custom()
                        .limitForPeriod(2)
                        .limitRefreshPeriod(ofHours(1))
                        .timeoutDuration(ofHours(5))
                        .build());
        Call list = Call.of("GET", "https://www.googleapis.com/youtube/v3/videos");

        assertThat(guard.check(list)).isEmpty();
        assertThat(countAdmitted(guard, list.account("a"), 10)).isEqualTo(2);

        Block block = refuse(guard, list.account("b"), OK);
        assertThat(block.rule()).isEqualTo("rate-limiter");
        assertThat(waitOf(block)).isBetween(ofMinutes(59), ofMinutes(61));
        assertThat(limiter.getMetrics().getAvailablePermissions())
                .as("no future permit is reserved")
                .isZero();
        assertThat(guard.budgets(list)).extracting(Allowance::used).containsExactly(2L);
    }

    @Test
    void aGuardThatOnlyObservesTakesNoPermit() {
        RateLimiter limiter = limiters.rateLimiter(
                "app",
                RateLimiterConfig.custom()
                        .limitForPeriod(9)
                        .limitRefreshPeriod(ofHours(1))
                        .build());

        assertThat(countAdmitted(app(Platforms.HTTP).observeOnly(true).build(), ITEMS, 20))
                .isEqualTo(20);
        assertThat(limiter.getMetrics().getAvailablePermissions()).isEqualTo(9);
    }

    @Test
    void aCallThatABudgetTurnsAwayTakesNoPermit() {
        RateLimiter limiter = limiters.rateLimiter(
                "app",
                RateLimiterConfig.custom()
                        .limitForPeriod(9)
                        .limitRefreshPeriod(ofHours(1))
                        .build());
        Guard guard = app(Platforms.HTTP)
                .budget(Budget.sliding("own", 2, ofMinutes(1)))
                .build();

        assertThat(countAdmitted(guard, ITEMS, 5)).isEqualTo(2);
        assertThat(limiter.getMetrics().getAvailablePermissions()).isEqualTo(7);
    }
}
