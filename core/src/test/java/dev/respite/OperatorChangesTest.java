package dev.respite;

import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.platform.Platforms;
import dev.respite.platform.Scope;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreaker.State;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import io.github.resilience4j.ratelimiter.RateLimiter;
import io.github.resilience4j.ratelimiter.RateLimiterConfig;
import io.github.resilience4j.ratelimiter.RateLimiterRegistry;
import org.junit.jupiter.api.Test;

/** Breakers and limiters that come, go and are replaced while a guard is running. */
class OperatorChangesTest extends Scenario {
    private final CircuitBreakerRegistry breakers = CircuitBreakerRegistry.ofDefaults();
    private final RateLimiterRegistry limiters = RateLimiterRegistry.ofDefaults();

    private Guard start() {
        return guard(Platforms.X)
                .name("app")
                .circuitBreakerRegistry(breakers)
                .rateLimiterRegistry(limiters)
                .build();
    }

    private static RateLimiterConfig perHour(int calls) {
        return RateLimiterConfig.custom()
                .limitForPeriod(calls)
                .limitRefreshPeriod(ofHours(1))
                .build();
    }

    @Test
    void theGuardFollowsItsRateLimiterUntilThatIsRemoved() {
        limiters.rateLimiter("app", perHour(1));
        Guard guard = start();
        limiters.rateLimiter("another app", perHour(3));
        assertThat(countAdmitted(guard, TWEET, 5)).isEqualTo(1);
        assertThat(guard.check(TWEET)).isPresent();

        limiters.replace("app", RateLimiter.of("app", perHour(2)));
        assertThat(countAdmitted(guard, TWEET, 5)).isEqualTo(2);

        limiters.remove("app");
        assertThat(countAdmitted(guard, TWEET, 5)).isEqualTo(5);
    }

    @Test
    void aForcedBreakerThatIsAddedLaterHoldsCallsAMinuteAtATimeUntilItIsRemoved() {
        Guard guard = start();

        breakers.circuitBreaker("app.writes").transitionToForcedOpenState();
        assertThat(waitOf(refuse(guard, TWEET, OK))).hasMinutes(1);

        breakers.remove("app.writes");
        assertThat(goes(guard, TWEET)).isTrue();
    }

    @Test
    void aReplacementIsObeyedAndAnotherAppsBreakerIsNot() {
        Guard guard = start();
        breakers.circuitBreaker("apps").transitionToForcedOpenState();
        assertThat(goes(guard, TWEET)).isTrue();

        CircuitBreaker replacement = CircuitBreaker.ofDefaults("app");
        replacement.transitionToForcedOpenState();
        breakers.replace("app", replacement);

        assertThat(goes(guard, TWEET)).isFalse();
    }

    @Test
    void anOperatorsHoldOpensTheBreakerForItsOwnTimeAndEndsInAProbe() {
        Guard guard = start();
        guard.hold(Scope.app(), START.plusSeconds(5));
        advance(6);

        assertThat(breakers.circuitBreaker("app").tryAcquirePermission()).isTrue();
        assertThat(inFlight(guard, TWEET)).isNotDone();
        assertThat(guard.check(TWEET)).isPresent();
        assertThat(guard).hasToString("Guard app (x)");
    }

    @Test
    void aHalfOpenBreakerIsOpenedAgainAndADisabledOneIsLeftAlone() {
        Guard guard = start();
        CircuitBreaker halfOpen = breakers.circuitBreaker("app");
        halfOpen.transitionToOpenState();
        halfOpen.transitionToHalfOpenState();
        breakers.circuitBreaker("app.writes").transitionToDisabledState();

        guard.hold(Scope.app(), START.plusSeconds(5));
        guard.hold(Scope.app().bucket("writes"), START.plusSeconds(5));

        assertThat(halfOpen.getState()).isEqualTo(State.OPEN);
        assertThat(breakers.circuitBreaker("app.writes").getState()).isEqualTo(State.DISABLED);
    }
}
