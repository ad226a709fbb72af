package dev.respite.limit;

import dev.respite.internal.rules.CountType;
import dev.respite.limit.Charge.Outcome;
import dev.respite.limit.Charge.Receipt;
import dev.respite.limit.Ledger.Mode;
import dev.respite.platform.Scope;
import java.util.List;
import org.jetbrains.lincheck.datastructures.IntGen;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Param;
import org.junit.jupiter.api.Test;

/** A call with one daily quota takes no lock, and a call with two does. No interleaving may overspend or lose a unit. */
@Param(name = "day", gen = IntGen.class, conf = "1:2")
public class DailyQuotaLincheckTest {
    private static final Scope APP = Scope.app().bucket("units *");
    private static final Scope MEMBER = Scope.account("a").bucket("member *");

    private final Counters counters = new Counters(expiry -> {});

    public DailyQuotaLincheckTest() {
        takeOne(1);
    }

    private static Charge charge(Scope counter, int day) {
        return new Charge(counter, CountType.DAILY, 1, 2, 0, day, false, 0);
    }

    @Operation
    public final boolean takeOne(@Param(name = "day") int day) {
        return counters.take(List.of(charge(APP, day)), Mode.TAKE, 0) == null;
    }

    @Operation
    public boolean takeBoth() {
        return counters.take(List.of(charge(APP, 1), charge(MEMBER, 1)), Mode.TAKE, 0) == null;
    }

    @Operation
    public void refund() {
        counters.settle(new Receipt(charge(APP, 1), true, 0, Outcome.NOT_SENT, null), 0);
    }

    @Operation
    public long used() {
        return counters.level(charge(APP, 1), 0).used();
    }

    @Test
    void takingIsLinearizable() {
        new ModelCheckingOptions()
                .threads(2)
                .actorsPerThread(2)
                .actorsBefore(0)
                .actorsAfter(2)
                .iterations(20)
                .invocationsPerIteration(100)
                .check(getClass());
    }
}
