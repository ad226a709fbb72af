package dev.respite.platform;

import dev.respite.http.Times;

/**
 * A 64-bit Bloom filter of a body's values. A signal that needs one of some values knows their bits, so a reply skips
 * most of a long table with one bit test a rule.
 */
final class Clues {
    /** The clues of a signal that may hold whatever the body is. */
    static final long UNKNOWN = 0;

    private Clues() {}

    /** The path has some value. */
    static long of(String path) {
        return bit(path, 0);
    }

    /** The path has this value. Values that a rule would take as equal give the same bit. */
    static long of(String path, String text) {
        double number = Times.number(text);
        if (!Double.isNaN(number)) {
            return bit(path, Double.hashCode(number) + 1);
        }
        char last = text.isEmpty() ? 0 : text.charAt(text.length() - 1);
        return bit(path, text.length() * 131 + (last < 128 ? last | 0x20 : 0));
    }

    private static long bit(String path, int key) {
        return 1L << (((path.hashCode() + (long) key) * 0x9e3779b97f4a7c15L) >>> 58);
    }
}
