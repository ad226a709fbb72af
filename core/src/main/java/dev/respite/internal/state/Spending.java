package dev.respite.internal.state;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Units that count until some instant: the calls in a sliding window, of a day, or in flight. Each instance has cells
 * of its own, so two copies can be joined, any number of times, without counting anything twice.
 *
 * @param cells in order of {@code until}, and then of instance
 */
public record Spending(List<Cell> cells) {
    public static final Spending NONE = new Spending(List.of());

    private static final Comparator<Cell> ORDER =
            Comparator.comparingLong(Cell::until).thenComparingLong(Cell::instance);

    /** What one instance has spent that stops counting at one instant. */
    public record Cell(long until, long instance, long units) {
        boolean isAt(long otherUntil, long otherInstance) {
            return until == otherUntil && instance == otherInstance;
        }
    }

    public long total(long now) {
        long total = 0;
        for (int i = 0; i < cells.size(); i++) {
            Cell cell = cells.get(i);
            total += cell.until > now ? cell.units : 0;
        }
        return total;
    }

    /** Adds units to a cell, or with a negative number takes them away. Cells that have ended are dropped. */
    public Spending plus(long units, long until, long instance, long now) {
        if (cells.isEmpty() || (cells.size() == 1 && cells.getFirst().isAt(until, instance))) {
            long sum = units + total(now);
            return sum > 0 && until > now ? new Spending(List.of(new Cell(until, instance, sum))) : NONE;
        }
        List<Cell> changed = new ArrayList<>(cells.size() + 1);
        long sum = units;
        for (Cell cell : cells) {
            if (cell.isAt(until, instance)) {
                sum += cell.units;
            } else if (cell.until > now) {
                changed.add(cell);
            }
        }
        if (sum > 0 && until > now) {
            changed.add(new Cell(until, instance, sum));
        }
        return of(changed);
    }

    private static Spending of(List<Cell> cells) {
        cells.sort(ORDER);
        return cells.isEmpty() ? NONE : new Spending(List.copyOf(cells));
    }

    /** Only the cells that count beyond an instant. */
    Spending after(long instant) {
        return cells.isEmpty() || cells.get(0).until > instant
                ? this
                : new Spending(
                        cells.stream().filter(cell -> cell.until > instant).toList());
    }

    /** When the last unit stops counting; long ago if there is none. */
    public long end() {
        return cells.isEmpty() ? 0 : cells.getLast().until;
    }

    /** This instance's cells as it knows them, and the others' as the store does, unless the store has lost some. */
    Spending join(Spending stored, Join join) {
        Map<Cell, Long> units = new HashMap<>();
        for (Cell cell : cells) {
            if (cell.instance == join.instance() || join.storeLostData()) {
                units.put(new Cell(cell.until, cell.instance, 0), cell.units);
            }
        }
        for (Cell cell : stored.cells) {
            if (cell.instance != join.instance()) {
                units.merge(new Cell(cell.until, cell.instance, 0), cell.units, Math::max);
            }
        }
        List<Cell> joined = new ArrayList<>();
        units.forEach((cell, most) -> joined.add(new Cell(cell.until, cell.instance, most)));
        return of(joined).after(join.now());
    }
}
