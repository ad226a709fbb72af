package dev.respite;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.respite.platform.Budget;
import dev.respite.platform.Platforms;
import dev.respite.platform.Scope;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** The two-step form. */
class PermitTest extends Scenario {
    private final Guard guard = guard(Platforms.HTTP).build();

    @Test
    void aRefusedPermitIsRenewedAfterItsWaitForAsManyAttemptsAsExecuteHas() {
        Permit permit = guard.permit(ITEMS);
        for (int attempt = 1; attempt < 3; attempt++) {
            assertThat(permit.record(retryAfter(2))).isPresent();
            permit.renew();
        }
        assertThat(permit.record(retryAfter(2))).isPresent();

        assertThatThrownBy(permit::renew).isInstanceOf(BlockedException.class);
        assertThat(waits).containsExactly(ofSeconds(2), ofSeconds(2));
    }

    @Test
    void aCallThatMayHaveTakenEffectCannotBeRenewed() {
        Permit permit = guard.permit(ITEMS);

        assertThat(permit.record(new IOException("dropped"))).isEmpty();

        assertThatThrownBy(permit::renew).isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(() -> permit.record(OK)).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void aCancelledPermitGivesItsCostBack() {
        Guard one = guard(Platforms.HTTP)
                .budget(Budget.sliding("calls", 1, ofHours(1)))
                .build();

        one.permit(ITEMS).cancel();

        assertThat(countAdmitted(one, ITEMS, 2)).isEqualTo(1);
        assertThatThrownBy(() -> one.permit(ITEMS)).isInstanceOf(BlockedException.class);
    }

    @Test
    void aProbeThatIsNeverRecordedLapses() {
        guard.hold(Scope.app(), START.plusSeconds(1));
        advance(1);
        var _ = guard.permit(ITEMS);

        assertThat(guard.check(ITEMS)).isPresent();
        advance(30);
        assertThat(guard.check(ITEMS)).isEmpty();
    }
}
