package dev.respite.limit;

import dev.respite.platform.Basis;
import dev.respite.platform.Kind;
import dev.respite.platform.Scope;
import org.jetbrains.lincheck.datastructures.IntGen;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Param;
import org.junit.jupiter.api.Test;

/** Every interleaving of merges, leases and reports must give what some order of them gives. */
@Param(name = "until", gen = IntGen.class, conf = "1:3")
public class HoldsLincheckTest {
    private static final Scope SCOPE = Scope.app();

    /** Holds that end at 1 or 2 have lapsed, and one that ends at 3 is live. */
    private static final long NOW = 2;

    private final Holds holds = new Holds((before, after, now) -> {});

    private static Hold hold(int until) {
        return new Hold(SCOPE, Kind.STOP, "rule", Basis.GUESS, until, 0, 100_000, 0);
    }

    @Operation
    public void merge(@Param(name = "until") int until) {
        holds.merge(hold(until), NOW);
    }

    @Operation
    public boolean lease(@Param(name = "until") int until) {
        return holds.lease(hold(until), NOW);
    }

    @Operation
    public void pass(@Param(name = "until") int until) {
        holds.pass(hold(until).leased(NOW), NOW);
    }

    @Operation
    public void clear(@Param(name = "until") int until) {
        holds.clear(hold(until), NOW);
    }

    @Operation
    public long read() {
        Hold hold = holds.table.get(SCOPE);
        return hold == null ? 0 : hold.until() + hold.leasedUntil();
    }

    @Test
    void mergeAndLeaseAreLinearizable() {
        new ModelCheckingOptions()
                .threads(2)
                .actorsPerThread(2)
                .actorsBefore(2)
                .actorsAfter(1)
                .iterations(30)
                .invocationsPerIteration(100)
                .check(getClass());
    }
}
