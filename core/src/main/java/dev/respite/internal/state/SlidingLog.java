package dev.respite.internal.state;

import dev.respite.platform.Basis;
import java.util.List;

/**
 * So many units in any stretch of time. The server counts a call from some moment of its flight that we cannot see, so
 * it counts here from its departure until a whole window after its reply.
 *
 * @param latency a running mean of how long calls take, by which each use of a place outlasts the window
 */
public record SlidingLog(String name, Spending spent, long latency) implements Count {
    /** A larger limit rounds its entries up to this many instants a window, so that its row stays small. */
    private static final int MAX_CELLS = 128;

    @Override
    public long turnAt(Charge charge, long units, long from) {
        long period = charge.terms().period();
        long usable = charge.usable(charge.terms().limit());
        long room = usable - spent.total(from);
        if (units <= room) {
            return from;
        }
        // Each place is used again one cycle after it was last used.
        long perCycle = Math.max(charge.cost(), usable - usable % charge.cost());
        long cycles = Math.max(0, units - Math.max(room, 0) - 1) / perCycle;
        long cycle = period + Math.max(period / 64, latency * 3 / 2);
        return freedAt(units - room - cycles * perCycle, charge, from, cycle) + cycles * cycle;
    }

    /** When so many units will have left the window: first those in it, then those that could go at {@code from}. */
    private long freedAt(long units, Charge charge, long from, long cycle) {
        long missing = units;
        for (Spending.Cell cell : spent.after(from).cells()) {
            if (missing <= cell.units()) {
                return cell.until() + (missing - 1) / charge.cost();
            }
            missing -= cell.units();
        }
        return from + cycle + (missing - 1) / charge.cost();
    }

    @Override
    public long horizon(Charge charge, long at) {
        return at + charge.terms().period();
    }

    @Override
    public Basis basis() {
        return Basis.STATED;
    }

    @Override
    public SlidingLog take(Charge charge, long now) {
        return new SlidingLog(name, spent.plus(charge.cost(), leavesAt(charge, now), charge.instance(), now), latency);
    }

    @Override
    public SlidingLog settle(Receipt receipt) {
        Charge charge = receipt.charge();
        long now = Math.max(receipt.at(), receipt.sentAt());
        Spending moved = spent.plus(-charge.cost(), leavesAt(charge, receipt.sentAt()), charge.instance(), now)
                .plus(receipt.counted(), leavesAt(charge, now), charge.instance(), now);
        // One hung call must not stretch every turn.
        long took = Math.min(receipt.latency(), 2 * latency + 500);
        return new SlidingLog(name, moved, latency == 0 ? took : (7 * latency + took) / 8);
    }

    private static long leavesAt(Charge charge, long from) {
        long period = charge.terms().period();
        long grain = charge.terms().limit() <= MAX_CELLS ? 1 : Math.max(1, period / MAX_CELLS);
        return (from + period + grain - 1) / grain * grain;
    }

    @Override
    public Count join(Count stored, Join join) {
        return stored instanceof SlidingLog other
                ? new SlidingLog(name, spent.join(other.spent, join), other.latency)
                : stored;
    }

    @Override
    public Level level(Charge charge, long now) {
        List<Spending.Cell> live = spent.after(now).cells();
        return new Level(
                spent.total(now),
                charge.terms().limit(),
                live.isEmpty() ? 0 : live.get(0).until());
    }

    @Override
    public long expiresAt() {
        return spent.end();
    }
}
