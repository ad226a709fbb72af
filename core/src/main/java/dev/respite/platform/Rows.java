package dev.respite.platform;

import java.util.List;

/** The rules that look at one status, in order, laid out so that a reply passes over most of them with a bit test. */
final class Rows {
    private final Rule[] rules;
    private final long[] clues;

    /** For each index, the first additional rule from there on. */
    private final int[] nextAdditional;

    Rows(List<Rule> rules) {
        this.rules = rules.toArray(Rule[]::new);
        this.clues = rules.stream().mapToLong(rule -> rule.signal.clues).toArray();
        this.nextAdditional = new int[clues.length + 1];
        nextAdditional[clues.length] = clues.length;
        for (int i = clues.length - 1; i >= 0; i--) {
            nextAdditional[i] = this.rules[i].isAdditional() ? i : nextAdditional[i + 1];
        }
    }

    int size() {
        return rules.length;
    }

    Rule get(int index) {
        return rules[index];
    }

    /**
     * From an index on, the first rule that the body's {@link Clues} do not rule out; or the size.
     *
     * @param decided whether a rule has matched, after which only additional ones speak
     */
    int next(int from, Exchange x, boolean decided) {
        if (decided) {
            return nextAdditional[from];
        }
        int index = from;
        if (index < clues.length && clues[index] != Clues.UNKNOWN) {
            long found = x.json().clues();
            while (index < clues.length && clues[index] != Clues.UNKNOWN && (clues[index] & found) == 0) {
                index++;
            }
        }
        return index;
    }
}
