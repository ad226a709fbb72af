package dev.respite.internal.state;

/**
 * Somebody else who spends from a reported window. It is expected to go on for as long again as it has been seen, not
 * counting its first window. So if it stops, the places that were left for it are fewer than those that it took.
 *
 * @param units what it spent in the last window
 * @param windows in how many in a row it has spent
 */
public record Outsider(int units, int windows) {
    public static final Outsider NONE = new Outsider(0, 0);

    /** After a window in which others spent so much. */
    Outsider after(long spent) {
        return spent > 0 ? new Outsider(WindowShape.clamp(spent), WindowShape.clamp(windows + 1L)) : NONE;
    }

    /**
     * The rest of our part of a window, or once that is used, the same fraction of what the outsider has not taken after all.
     *
     * @param counted what is left by our own calls alone
     * @param reported what the replies say is left
     */
    long leaves(long size, long counted, long reported, long flying) {
        return Math.max(Math.min(counted - units, reported), reported * (size - units) / Math.max(1, size) - flying);
    }

    /** For how many more windows it is expected. */
    int reach() {
        return Math.max(0, windows - 1);
    }
}
