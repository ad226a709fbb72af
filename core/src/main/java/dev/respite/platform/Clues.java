package dev.respite.platform;

/**
 * A 64-bit Bloom filter of a body's values. A signal that needs one of some values knows their bits, so a reply skips
 * most of a long table with one bit test a rule, and a value that no rule needs never becomes a string.
 */
final class Clues {
    /** The clues of a signal that may hold whatever the body is. */
    static final long UNKNOWN = 0;

    private Clues() {}

    /** All that a value shows, from its place in the parser's buffer. */
    static long in(String path, char[] text, int from, int to) {
        while (from < to && Character.isWhitespace(text[from])) {
            from++;
        }
        while (from < to && Character.isWhitespace(text[to - 1])) {
            to--;
        }
        return of(path) | bit(path, valueKey(text, from, to)) | bit(path, ~last(text, from, to));
    }

    /** The path has some value. */
    static long of(String path) {
        return bit(path, 0);
    }

    /** The path has this value. Values that a rule would take as equal give the same bit. */
    static long of(String path, String text) {
        return bit(path, valueKey(text.toCharArray(), 0, text.length()));
    }

    /** The path has a value that ends as this text does. */
    static long ofEnding(String path, String text) {
        return bit(path, ~last(text.toCharArray(), 0, text.length()));
    }

    /** A number goes by its whole part, and a word by its length and last letter. */
    private static int valueKey(char[] text, int from, int to) {
        int at = from < to && text[from] == '-' ? from + 1 : from;
        int whole = 0;
        int first = at;
        for (; at < to && text[at] >= '0' && text[at] <= '9'; at++) {
            whole = whole * 10 + text[at] - '0';
        }
        return at > first ? whole + 1 : (to - from) * 131 + last(text, from, to);
    }

    private static int last(char[] text, int from, int to) {
        return from < to && text[to - 1] < 128 ? text[to - 1] | 0x20 : 0;
    }

    private static long bit(String path, int key) {
        return 1L << (((path.hashCode() + (long) key) * 0x9e3779b97f4a7c15L) >>> 58);
    }
}
