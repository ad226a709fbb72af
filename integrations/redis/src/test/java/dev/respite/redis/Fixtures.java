package dev.respite.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.internal.rules.CountType;
import dev.respite.internal.rules.Reading;
import dev.respite.limit.Charge;
import dev.respite.limit.Charge.Outcome;
import dev.respite.limit.Charge.Receipt;
import dev.respite.limit.Hold;
import dev.respite.limit.Ledger;
import dev.respite.limit.Ledger.Mode;
import dev.respite.platform.Basis;
import dev.respite.platform.Kind;
import dev.respite.platform.Scope;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Holds, charges and waits for the tests. */
final class Fixtures {
    static final long MINUTE = 60_000;
    static final long HOUR = 60 * MINUTE;

    /** Years from the real time, which nothing may depend on. */
    static final Instant START = Instant.parse("2019-03-10T15:00:00Z");

    /** No busy machine reaches it, so that a test never falls back on local state by accident. */
    static final Duration PATIENT = Duration.ofSeconds(20);

    private Fixtures() {}

    static Hold stop(Scope scope, long until) {
        return new Hold(scope, Kind.STOP, "test.stop", Basis.GUESS, until, 0, until + HOUR, 0);
    }

    static Charge sliding(int cost, long limit) {
        return new Charge(new Scope("42", "posts *"), CountType.SLIDING, cost, limit, MINUTE, 0, false, 0);
    }

    static Charge daily(int cost, long limit, long now) {
        long midnight = (now / (24 * HOUR) + 1) * 24 * HOUR;
        return new Charge(new Scope(null, "units *"), CountType.DAILY, cost, limit, 0, midnight, false, 0);
    }

    static Charge reported(int cost) {
        return new Charge(new Scope("42", "window *"), CountType.REPORTED, cost, 0, 0, 0, false, 0);
    }

    /** Of a first reply, which tells of a window. */
    static List<Receipt> receipt(long limit, long remaining, long resetAt, long now) {
        Reading reading = new Reading(0, limit, remaining, resetAt, false, 0);
        return List.of(new Receipt(reported(1), false, now, Outcome.COUNTED, reading));
    }

    static boolean take(Ledger ledger, long now, Charge... charges) {
        return ledger.take(List.of(charges), Mode.TAKE, now).join().isEmpty();
    }

    static long used(Ledger ledger, long now, Charge charge) {
        return ledger.read(List.of(charge), now).join().get(0).used();
    }

    static void await(BooleanSupplier condition) {
        eventually(() ->
                assertThat(condition.getAsBoolean()).as("the awaited condition").isTrue());
    }

    /** Waits for another thread or process, and fails with the last assertion's message. */
    static void eventually(Runnable assertion) {
        long deadline = System.nanoTime() + Duration.ofSeconds(30).toNanos();
        while (true) {
            try {
                assertion.run();
                return;
            } catch (AssertionError notYet) {
                if (System.nanoTime() - deadline > 0) {
                    throw notYet;
                }
                LockSupport.parkNanos(5_000_000);
            }
        }
    }
}
