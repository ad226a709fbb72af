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

    /** For how many more windows it is expected. */
    int reach() {
        return Math.max(0, windows - 1);
    }
}
