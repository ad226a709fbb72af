package dev.respite.internal.rules;

import java.util.List;
import java.util.stream.IntStream;

/**
 * One way in which a platform names buckets, and what a call in such a bucket draws on.
 *
 * @param claims one for each count of each budget, still without the bucket's name and the call's price
 */
record BucketKind(BucketSpec spec, List<Claim> claims) {
    static BucketKind of(BucketSpec spec, List<BudgetSpec> allBudgets) {
        return new BucketKind(
                spec,
                allBudgets.stream()
                        .filter(budget -> budget.bucket().namesAs(spec))
                        .flatMap(budget -> IntStream.range(0, budget.slots()).mapToObj(slot -> Claim.on(budget, slot)))
                        .toList());
    }
}
