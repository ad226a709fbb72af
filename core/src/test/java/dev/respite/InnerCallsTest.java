package dev.respite;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.respite.http.Call;
import dev.respite.limit.Allowance;
import dev.respite.platform.Budget;
import dev.respite.platform.Platforms;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Whom a call inside a guarded lambda is charged to, and at what price and priority. */
class InnerCallsTest extends Scenario {
    private final Guard guard = guard(Platforms.HTTP)
            .budget(Budget.sliding("calls", 10, ofMinutes(1)))
            .build();

    private long used(Call call) {
        return guard.budgets(call).stream().mapToLong(Allowance::used).sum();
    }

    @Test
    void aCallForAnotherAccountIsChargedToThatAccountAlone() {
        Call other = ITEMS.account("b");

        assertThat(guard.execute(ITEMS, () -> goes(guard, other))).isTrue();

        assertThat(used(ITEMS)).isZero();
        assertThat(used(other)).isEqualTo(1);
    }

    @Test
    void aCallWithAPriceOfItsOwnPaysThatInstead() {
        assertThat(guard.execute(ITEMS.cost(2), () -> goes(guard, ITEMS.cost(5))))
                .isTrue();

        assertThat(used(ITEMS)).isEqualTo(5);
    }

    @Test
    void callsInsideABackgroundLambdaLeaveTheReserve() {
        Call read = Call.of("GET", ITEMS.uri()).account("a");

        assertThat(guard.execute(read.background(), () -> countAdmitted(guard, read, 12)))
                .isEqualTo(8);
    }

    @Test
    void aBodySpentTwoLambdasDownIsNotSentAgain() {
        AtomicInteger sent = new AtomicInteger();
        Guard.Send<Object, RuntimeException> send = () -> sent.incrementAndGet() == 1 ? retryAfter(1) : OK;

        assertThatThrownBy(() ->
                        guard.execute(ITEMS, () -> guard.execute(ITEMS, () -> guard.execute(ITEMS.oneShot(), send))))
                .isInstanceOf(BlockedException.class);

        assertThat(sent).hasValue(1);
    }
}
