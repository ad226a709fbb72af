package dev.respite.internal.parse;

import static dev.respite.internal.parse.StructuredFields.number;
import static dev.respite.internal.parse.StructuredFields.parameter;

import java.util.ArrayList;
import java.util.List;
import org.greenbytes.http.sfv.ListElement;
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
    static List<Policy> in(@Nullable String field) {
        if (field == null) {
            return List.of();
        }
        List<Policy> policies = new ArrayList<>();
        for (ListElement<?> item : StructuredFields.list(field)) {
            policies.add(new Policy(item.get(), number(item), parameter(item, "q"), parameter(item, "w")));
        }
        return List.copyOf(policies);
    }
}
