package dev.respite.internal.state;

/**
 * A limit that comes back all at once, window after window.
 *
 * @param room what is left now
 * @param perWindow what each later window brings
 */
record Refills(long room, long perWindow) {
    /**
     * Where a unit falls that does not fit now.
     *
     * @param window 0 for the next window, 1 for the one after it
     * @param call how many calls go before it in that window
     */
    record Slot(long window, long call, long callsPerWindow) {
        /** A millisecond for each call before it, or less if the turns would otherwise fill over half the window. */
        long stagger(long period) {
            return (long) (call * Math.min(1, period / 2.0 / callsPerWindow));
        }
    }

    /** As {@link #slotOf(long, int)}, where somebody else takes a part of the first windows. At most half is left for it,
     * since a parked job cannot be called back if it stops. */
    Slot slotOf(long units, int cost, Outsider outsider) {
        long shared = Math.max(1, Math.max(perWindow / 2, perWindow - outsider.units()) / cost) * cost;
        Slot near = new Refills(room, shared).slotOf(units, cost);
        if (near.window < outsider.reach()) {
            return near;
        }
        Slot far = slotOf(units - outsider.reach() * shared, cost);
        return new Slot(outsider.reach() + far.window, far.call, far.callsPerWindow);
    }

    /** With 3 left and 10 a window, the 15th unit is the second call of window 1. What cannot buy a call is lost. */
    Slot slotOf(long units, int cost) {
        long callsPerWindow = Math.max(1, perWindow / cost);
        long before = Math.max(0, (units + cost - 1) / cost - Math.max(0, room) / cost - 1);
        return new Slot(before / callsPerWindow, before % callsPerWindow, callsPerWindow);
    }
}
