package dev.respite.internal.execution;

/**
 * What the tenants within their share are expected to leave of each coming window, for those with a backlog.
 *
 * <p>Their demand may have been a passing peak, and a job that is parked too late cannot be called back. So each further
 * window expects only half as much of the part that is not known to last. If they asked for 80 of 100 and 20 is taken to
 * last, the next windows leave 20, 50, 65, 73 and so on, up to 80.
 *
 * @param perWindow what the limit takes in one window
 * @param expected what they are expected to take of the first
 * @param lasting what they are expected to take of every one
 */
record Leftovers(long perWindow, long expected, long lasting, int cost) {
    /**
     * Where one unit of a backlog falls.
     *
     * @param window 0 for the first
     * @param unit its number among the backlog's in that window, from 1
     * @param of how many that window leaves
     */
    record Place(long window, long unit, long of) {}

    Place placeOf(long unit) {
        long left = unit;
        long window = 0;
        long taken = expected;
        for (; taken > lasting && left > leaves(taken); window++) {
            left -= leaves(taken);
            taken = (taken + lasting) / 2;
        }
        long each = leaves(taken);
        return new Place(window + (left - 1) / each, (left - 1) % each + 1, each);
    }

    private long leaves(long taken) {
        return Math.max(cost, perWindow - taken);
    }
}
