package dev.respite;

import dev.respite.internal.Faults;
import dev.respite.internal.replies.Replies;
import dev.respite.internal.resilience4j.AppPacer;
import dev.respite.internal.resilience4j.BreakerMirror;
import dev.respite.internal.resilience4j.RetryReporter;
import dev.respite.internal.rules.Rulebook;
import dev.respite.limit.Hold;
import dev.respite.limit.Ledger;
import dev.respite.platform.Platform;
import java.time.Clock;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The parts of one guard, wired together. */
final class Engine {
    final String name;
    final Platform platform;
    final Clock clock;
    final long maxWait;
    final boolean observeOnly;
    final @Nullable Function<Duration, ? extends CompletionStage<?>> timer;
    final Replies replies;
    final Events events;
    final Rulebook rulebook;
    final Ledger ledger;
    final Budgets budgets;
    final RetryReporter retries;
    final Gate gate;
    final Recorder recorder;
    final Waiters waiters = new Waiters();

    private final BreakerMirror breakers;

    Engine(GuardBuilder settings) {
        name = settings.name;
        platform = settings.platform;
        rulebook = new Rulebook(platform);
        clock = settings.clock;
        maxWait = settings.maxWait;
        observeOnly = settings.observeOnly;
        timer = settings.timer;
        replies = settings.replies;
        events = new Events(name, settings.listeners);
        ledger = settings.store.open(name, clock);
        budgets = new Budgets(platform, rulebook, ledger, settings.reservePercent);
        retries = new RetryReporter(name, platform, settings.retryRegistry);
        breakers = new BreakerMirror(name, platform, clock, settings.circuitBreakerRegistry);
        AppPacer pacer = new AppPacer(name, settings.rateLimiterRegistry, observeOnly);
        gate = new Gate(rulebook, clock, ledger, budgets, pacer, breakers.forcedBuckets());
        recorder = new Recorder(rulebook, clock, ledger, budgets, waiters, retries.interval);
        ledger.watch(this::holdChanged);
        ledger.holds().forEach(loaded -> mirror(loaded, clock.millis()));
    }

    private void holdChanged(@Nullable Hold before, @Nullable Hold after, long now) {
        Hold hold = after == null ? before : after;
        if (hold == null) {
            return;
        }
        mirror(hold, now);
        events.holdChanged(before, after, now);
        // Only a probe that has just left changes nothing for those who wait.
        if (after == null || after.leasedUntil() == 0) {
            waiters.wake(hold.scope());
        }
    }

    /** An open breaker could hold back the user's own decorators, so a guard that only observes opens none. */
    private void mirror(Hold hold, long now) {
        try {
            if (hold.scope().isAppWide() && !observeOnly) {
                breakers.show(
                        hold.scope().bucket(),
                        () -> {
                            Hold current = ledger.hold(hold.scope());
                            return current == null ? OptionalLong.empty() : OptionalLong.of(current.until());
                        },
                        now);
            }
        } catch (RuntimeException e) {
            Faults.log("a circuit breaker", e);
        }
    }
}
