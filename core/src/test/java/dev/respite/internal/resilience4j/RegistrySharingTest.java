package dev.respite.internal.resilience4j;

import static dev.respite.Heap.liveBytes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.Guard;
import dev.respite.limit.Store;
import dev.respite.platform.Platforms;
import dev.respite.platform.Scope;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.circuitbreaker.CircuitBreakerRegistry;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryRegistry;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class RegistrySharingTest {
    private static final long DAY = 86_400_000;

    private final CircuitBreakerRegistry breakers = CircuitBreakerRegistry.ofDefaults();
    private final RetryRegistry retries = RetryRegistry.ofDefaults();

    private BreakerMirror mirror(String app) {
        return new BreakerMirror(app, Platforms.X, Clock.systemUTC(), breakers);
    }

    @Test
    void closedGuardsLeaveNothingInTheRegistries() {
        CircuitBreaker usersOwn = breakers.circuitBreaker("app-0");
        List<Reference<?>> parts = new ArrayList<>();
        for (int i = 0; i < 5_000; i++) {
            useAndClose(i % 2 == 0 ? "app-0" : "app-" + i, parts);
        }

        assertThat(breakers.getAllCircuitBreakers()).containsExactly(usersOwn);
        assertThat(retries.getAllRetries()).isEmpty();
        awaitCollected(parts);
    }

    private void useAndClose(String app, List<Reference<?>> parts) {
        try (BreakerMirror mirror = mirror(app);
                RetryReporter reporter = new RetryReporter(app, Platforms.X, retries)) {
            mirror.show("writes", () -> OptionalLong.of(DAY), 0);
            for (Object part :
                    List.of(mirror, reporter, retries.retry(app), breakers.circuitBreaker(app + ".writes"))) {
                parts.add(new WeakReference<>(part));
            }
        }
    }

    @Test
    void anIdleGuardCostsUnder10KbAndAClosedOneNothing() {
        int count = 5_000;
        Store store = Store.inMemory();
        IntFunction<Guard> build = i -> Guard.builder(Platforms.X)
                .name("app-" + i)
                .store(store)
                .retryRegistry(retries)
                .circuitBreakerRegistry(breakers)
                .build();
        build.apply(0).close();
        long before = liveBytes();

        List<Guard> guards =
                new ArrayList<>(IntStream.range(0, count).mapToObj(build).toList());
        long idle = (liveBytes() - before) / count;
        guards.forEach(Guard::close);
        guards.clear();
        long closed = (liveBytes() - before) / count;

        assertThat(idle).as("bytes for an idle guard").isLessThan(10_000);
        // Hash tables do not shrink.
        assertThat(closed).as("bytes for a closed guard").isLessThan(300);
        store.close();
    }

    @Test
    void aRegistryIsNotKeptAlive() {
        CircuitBreakerRegistry dropped = CircuitBreakerRegistry.ofDefaults();
        new BreakerMirror("app", Platforms.X, Clock.systemUTC(), dropped).show("writes", OptionalLong::empty, 0);
        List<Reference<?>> registry = List.of(new WeakReference<>(dropped));
        dropped = null;

        awaitCollected(registry);
    }

    private static void awaitCollected(List<Reference<?>> references) {
        for (int i = 0; i < 20 && !references.stream().allMatch(reference -> reference.refersTo(null)); i++) {
            System.gc();
        }
        assertThat(references.stream()
                        .filter(reference -> !reference.refersTo(null))
                        .count())
                .isZero();
    }

    @Test
    void aGuardThatReplacesAnotherKeepsTheirInstances() {
        BreakerMirror oldMirror = mirror("app");
        RetryReporter oldReporter = new RetryReporter("app", Platforms.X, retries);
        CircuitBreaker breaker = breakers.circuitBreaker("app");
        Retry retry = retries.retry("app");
        BreakerMirror mirror = mirror("app");
        RetryReporter reporter = new RetryReporter("app", Platforms.X, retries);

        for (int twice = 0; twice < 2; twice++) {
            oldMirror.close();
            oldReporter.close();
        }
        breaker.transitionToForcedOpenState();
        reporter.succeeded(null);

        assertThat(breakers.find("app")).containsSame(breaker);
        assertThat(retries.find("app")).containsSame(retry);
        assertThat(mirror.forcedBuckets()).containsExactly(Scope.EVERYTHING);
        assertThat(retry.getMetrics().getNumberOfSuccessfulCallsWithoutRetryAttempt())
                .isEqualTo(1);
    }

    @Test
    void aForcedBreakerReachesOnlyTheAppsThatItNames() {
        Set<String> shop = mirror("shop").forcedBuckets();
        Set<String> shopping = mirror("shopping").forcedBuckets();

        breakers.circuitBreaker("shop.api.example.com").transitionToForcedOpenState();
        assertThat(shop).containsExactly("api.example.com");
        assertThat(shopping).isEmpty();

        breakers.remove("shop.api.example.com");
        assertThat(shop).isEmpty();
    }
}
