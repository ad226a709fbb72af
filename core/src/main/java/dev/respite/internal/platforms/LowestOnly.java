package dev.respite.internal.platforms;

import dev.respite.internal.rules.Condition;
import dev.respite.internal.rules.Exchange;
import dev.respite.internal.rules.ReplyField;
import java.util.function.ToLongFunction;

/**
 * For servers that anyone may host, and whose replies show only the limit with the least left. Such a reply also tells
 * whether the server has a published limit at all: one that shows 2,990 left, or no limit, has none of 1,000.
 */
final class LowestOnly {
    private LowestOnly() {}

    /** A limit of this size may have counted the call. A gateway's error hides whether it did. */
    static Condition mayHaveCounted(ReplyField remaining, ToLongFunction<Exchange> size) {
        return new Condition(x -> x.status() >= 500 || remaining.number(x) < size.applyAsLong(x));
    }
}
