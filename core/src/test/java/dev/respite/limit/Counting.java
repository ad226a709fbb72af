package dev.respite.limit;

import dev.respite.internal.rules.Reading;
import dev.respite.limit.Charge.Outcome;
import dev.respite.limit.Charge.Receipt;
import dev.respite.platform.Scope;

/** One counter, and the calls that tests put through it. Times are milliseconds. */
abstract class Counting<C extends Counter> {
    static final Scope COUNT = Scope.account("a").bucket("calls *");

    final C counter;

    Counting(C counter) {
        this.counter = counter;
    }

    /** Ends a call that the counter admitted, with a reply that reports nothing. */
    void end(Charge charge, Outcome outcome, long sentAt, long now) {
        counter.settle(new Receipt(charge, true, sentAt, outcome, null), now);
    }

    /** Ends a call that the counter admitted, with a reading. */
    void answer(Charge charge, Reading reading, long sentAt, long now) {
        counter.settle(new Receipt(charge, true, sentAt, Outcome.COUNTED, reading), now);
    }

    /** Ends a call that left before the count was known, with a reading. */
    void overhear(Charge charge, Reading reading, long sentAt, long now) {
        counter.settle(new Receipt(charge, false, sentAt, Outcome.COUNTED, reading), now);
    }

    /** Admits calls for as long as they fit, and returns how many did. */
    int fill(Charge charge, long now) {
        int admitted = 0;
        for (; admitted < 1000 && counter.fitsAt(charge, now) == Counter.FITS; admitted++) {
            counter.take(charge, now);
        }
        return admitted;
    }
}
