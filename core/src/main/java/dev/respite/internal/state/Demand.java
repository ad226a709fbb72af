package dev.respite.internal.state;

import java.util.ArrayList;
import java.util.List;

/**
 * What the tenants want of one app-wide limit, in the current window and the one before. It names only those with a
 * backlog, so it stays small however many tenants there are.
 *
 * @param weight the weights of the tenants that have called, added up
 * @param modest the units asked for by tenants that are within their fair share
 * @param backlogs first the one that was served longest ago
 */
public record Demand(
        String name,
        long start,
        long end,
        double weight,
        double lastWeight,
        long modest,
        long lastModest,
        List<Backlog> backlogs)
        implements Count {
    /** A further tenant with a backlog still gets its turns, but the others' turns do not allow for it. */
    private static final int MAX_BACKLOGS = 128;

    /**
     * A tenant whose calls are waiting for this limit.
     *
     * @param used what it has had in this window
     * @param seenAt when it last called; one that has been away for a whole window no longer counts
     */
    public record Backlog(String tenant, double weight, long waiting, long used, long seenAt) {}

    /** Its name beside the count that it is about. */
    public static String nameFor(String count) {
        return "demand for " + count;
    }

    public static Demand none(String count, long now, long end) {
        return new Demand(nameFor(count), now, end, 0, 0, 0, 0, List.of());
    }

    public Demand endingAt(long windowEnd) {
        return new Demand(name, start, windowEnd, weight, lastWeight, modest, lastModest, backlogs);
    }

    /** The demand in a window that begins now. */
    public Demand next(long now, long windowEnd) {
        List<Backlog> carried = backlogs.stream()
                .filter(backlog -> backlog.seenAt >= start)
                .map(backlog -> new Backlog(backlog.tenant, backlog.weight, backlog.waiting, 0, backlog.seenAt))
                .toList();
        return new Demand(name, now, windowEnd, 0, weight, 0, modest, carried);
    }

    public Demand plus(double moreWeight, long moreModest) {
        return new Demand(
                name,
                start,
                end,
                weight + moreWeight,
                lastWeight,
                Math.max(0, modest + moreModest),
                lastModest,
                backlogs);
    }

    public boolean hasBacklogOf(String tenant) {
        return backlogs.stream().anyMatch(backlog -> backlog.tenant.equals(tenant));
    }

    /**
     * This demand with a tenant's backlog as it is now, or without it if nothing is waiting.
     *
     * @param served whether one of its calls has just gone, which sends it to the back
     */
    public Demand with(Backlog changed, boolean served) {
        List<Backlog> all = new ArrayList<>(backlogs);
        int place = all.stream().map(Backlog::tenant).toList().indexOf(changed.tenant);
        if (place >= 0) {
            all.remove(place);
        }
        if (changed.waiting > 0 && all.size() < MAX_BACKLOGS) {
            all.add(served || place < 0 ? all.size() : place, changed);
        }
        return new Demand(name, start, end, weight, lastWeight, modest, lastModest, List.copyOf(all));
    }

    /** What the tenants within their share are likely to ask for in a whole window. */
    public long modestPerWindow() {
        return Math.max(modest, lastModest);
    }

    @Override
    public Count join(Count stored, Join join) {
        return stored instanceof Demand other && other.end > join.now() ? stored : this;
    }

    @Override
    public Level level(Charge charge, long now) {
        return new Level(modest, 0, end);
    }

    /** It outlives its window, since the next one goes by it. */
    @Override
    public long expiresAt() {
        return end + Math.max(end - start, 86_400_000);
    }
}
