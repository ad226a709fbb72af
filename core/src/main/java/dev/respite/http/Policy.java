package dev.respite.http;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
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
    /** A server has a few policies, and repeats them word for word in each reply. */
    private static final Map<String, List<Policy>> PARSED = new ConcurrentHashMap<>();

    private static final int MAX_PARSED = 128;

    static List<Policy> in(@Nullable String field) {
        if (field == null || field.length() > StructuredFields.MAX_LENGTH) {
            return List.of();
        }
        List<Policy> policies = PARSED.get(field);
        if (policies == null) {
            if (PARSED.size() >= MAX_PARSED) {
                PARSED.clear();
            }
            policies = parse(field);
            PARSED.put(field, policies);
        }
        return policies;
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
