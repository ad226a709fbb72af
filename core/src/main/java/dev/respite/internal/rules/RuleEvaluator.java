package dev.respite.internal.rules;

import dev.respite.http.Call;
import dev.respite.internal.parse.Times;
import dev.respite.internal.rules.RuleSpec.Trait;
import dev.respite.platform.Kind;
import dev.respite.platform.Scope;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs one reply through a platform's table. The first rule that matches decides whether the call was refused. Rules
 * that watch a window or a usage header then add the limits that the reply reports in passing.
 */
final class RuleEvaluator {
    private static final long NOT_SPENT = -1;

    private final List<Limit> limits = new ArrayList<>();

    private RuleEvaluator() {}

    static Verdict evaluate(Exchange x) {
        RuleEvaluator evaluator = new RuleEvaluator();
        boolean refused = evaluator.apply(x);
        // Other items of a batch may have gone through, so the batch is never resent.
        List<Exchange> items = x.platform().batching.replies(x);
        for (Exchange item : items) {
            evaluator.apply(item);
        }
        return new Verdict(refused && !followsAnotherRequest(x), List.copyOf(evaluator.limits), x, items);
    }

    /**
     * Whether an earlier request may have taken effect. Where no reader says so, it still shows if a write is answered
     * with the reply to another method: the GET of a redirect, or the PUT of an upload's chunk.
     */
    private static boolean followsAnotherRequest(Exchange x) {
        Call answered = x.reply().call().orElse(x.call());
        return x.reply().isRedirected()
                || (!x.call().isRead() && !answered.method().equals(x.call().method()));
    }

    private boolean apply(Exchange x) {
        boolean decided = false;
        boolean refused = false;
        int first = limits.size();
        for (RuleSpec rule : x.platform().rulesFor(x.status())) {
            if ((decided && !rule.isAdditional()) || !rule.status.test(x.status()) || rule.has(Trait.ONLY_RENEWS)) {
                continue;
            }
            long reset = rule.window == null ? Times.NONE : spentUntil(rule.window, rule.kind, x);
            if (reset == NOT_SPENT || !rule.condition.holds(x)) {
                continue;
            }
            if (rule.has(Trait.LOOK_ALIKE)) {
                return false;
            }
            if (rule.has(Trait.OWN_TIME)) {
                x.ignoreRetryAfter();
            }
            if (rule.finder != null) {
                for (RuleSpec.Found found : rule.finder.apply(x)) {
                    add(Limit.of(rule, new Scope(x.call().account(), found.bucket()), found.until(), x));
                }
                continue;
            }
            boolean refusal = rule.refusal.holds(x);
            Limit limit = Limit.of(rule, rule.bucket.scope(x), rule.timing == null ? reset : rule.timing.until(x), x);
            if (!decided && (refusal || rule.window == null)) {
                decided = true;
                refused = refusal;
                limits.add(first, limit);
            } else {
                add(limit);
            }
        }
        return refused;
    }

    /**
     * When the rule's window opens again, {@link Times#NONE} if the reply does not say, or {@link #NOT_SPENT}.
     */
    private static long spentUntil(BudgetSpec window, Kind kind, Exchange x) {
        List<Reading> readings = window.stated(x);
        if (readings.isEmpty()) {
            return NOT_SPENT;
        }
        long latest = NOT_SPENT;
        for (Reading reading : readings) {
            if (reading.remaining() == 0) {
                latest = Math.max(latest, reading.resetAt());
            }
        }
        if (latest == NOT_SPENT || (x.status() != 429 && x.isCached())) {
            return NOT_SPENT;
        }
        // Without a time it says nothing, unless it is a cap that has just refused the call.
        boolean tells =
                latest != Times.NONE || x.retryAfter() != Times.NONE || (kind == Kind.STOP && x.status() == 429);
        return tells ? latest : NOT_SPENT;
    }

    /** Skips a limit that says nothing new. */
    private void add(Limit limit) {
        for (Limit known : limits) {
            if (known.scope().equals(limit.scope()) && !limit.until().isAfter(known.until())) {
                return;
            }
        }
        limits.add(limit);
    }
}
