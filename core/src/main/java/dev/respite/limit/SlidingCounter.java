package dev.respite.limit;

import dev.respite.limit.Charge.Outcome;
import dev.respite.limit.Charge.Receipt;
import dev.respite.limit.Ledger.Level;
import java.util.Arrays;

/**
 * A log of when each call leaves the window. The server counts a call from some moment of its flight that we cannot
 * see, so its entry runs from its admission until a whole window after its reply.
 */
final class SlidingCounter extends Counter {
    /** Pairs of expiry and cost, from {@code head} to {@code tail} in order of expiry. */
    private long[] log = new long[2];

    private int head;
    private int tail;
    private long used;

    @Override
    long fitsAt(Charge charge, long now) {
        expire(now);
        long excess = charge.cost() == 0 ? 0 : used + charge.needed(charge.limit()) - charge.limit();
        long until = FITS;
        for (int i = head; excess > 0 && i < tail; i += 2) {
            until = log[i];
            excess -= log[i + 1];
        }
        return until;
    }

    @Override
    void take(Charge charge, long now) {
        expire(now);
        add(now + charge.period(), charge.cost());
    }

    @Override
    void settle(Receipt receipt, long now) {
        Charge charge = receipt.charge();
        remove(receipt.sentAt() + charge.period(), charge.cost());
        if (receipt.outcome() != Outcome.NOT_SENT) {
            take(charge, Math.max(now, receipt.sentAt()));
        }
    }

    @Override
    Level level(Charge charge, long now) {
        expire(now);
        return new Level(used, charge.limit(), head < tail ? log[head] : 0);
    }

    @Override
    long expiresAt() {
        return head < tail ? log[tail - 2] : 0;
    }

    private void expire(long now) {
        for (; head < tail && log[head] <= now; head += 2) {
            used -= log[head + 1];
        }
    }

    private void add(long expiry, long cost) {
        if (cost == 0) {
            return;
        }
        if (tail == log.length) {
            int live = tail - head;
            log = Arrays.copyOfRange(log, head, head + live + Math.max(2, live / 4 * 2));
            head = 0;
            tail = live;
        }
        // Threads read the clock before they take the lock, so an entry can be a little out of order.
        int at = tail;
        while (at > head && log[at - 2] > expiry) {
            at -= 2;
        }
        System.arraycopy(log, at, log, at + 2, tail - at);
        log[at] = expiry;
        log[at + 1] = cost;
        tail += 2;
        used += cost;
    }

    private void remove(long expiry, long cost) {
        for (int at = tail - 2; at >= head && log[at] >= expiry; at -= 2) {
            if (log[at] == expiry && log[at + 1] == cost) {
                System.arraycopy(log, at + 2, log, at, tail - at - 2);
                tail -= 2;
                used -= cost;
                return;
            }
        }
    }
}
