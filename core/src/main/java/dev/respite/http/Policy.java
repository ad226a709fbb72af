package dev.respite.http;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One member of a field that lists a server's policies. A number that it leaves out is NaN.
 *
 * @param name what later drafts call it by
 * @param limit the member itself, which in earlier drafts is a number
 * @param quota the limit in later drafts
 * @param window in seconds
 */
record Policy(Object name, double limit, double quota, double window) {
    /** A server has a few policies, and repeats them word for word in each reply. A race only parses one twice. */
    private static final @Nullable Parsed[] RECENT = new Parsed[64];

    private record Parsed(String field, List<Policy> policies) {}

    static List<Policy> in(@Nullable String field) {
        if (field == null || field.length() > StructuredFields.MAX_LENGTH) {
            return List.of();
        }
        int slot = field.hashCode() & (RECENT.length - 1);
        Parsed known = RECENT[slot];
        if (known == null || !known.field.equals(field)) {
            RECENT[slot] = known = new Parsed(field, parse(field));
        }
        return known.policies;
    }

    private static List<Policy> parse(String field) {
        return StructuredFields.list(field).stream()
                .map(item -> new Policy(
                        item.get(),
                        StructuredFields.number(item),
                        StructuredFields.parameter(item, "q"),
                        StructuredFields.parameter(item, "w")))
                .toList();
    }
}
