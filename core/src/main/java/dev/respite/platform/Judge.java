package dev.respite.platform;

import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.http.Times;
import dev.respite.platform.Rule.Trait;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs one reply through a platform's table. The first rule that matches decides whether the call was refused. Rules
 * that watch a window or a usage header then add the limits that the reply reports in passing.
 */
final class Judge {
    private static final long NOT_SPENT = -1;

    private List<Limit> limits = List.of();

    private Judge() {}

    static Verdict judge(Exchange x) {
        Judge judge = new Judge();
        boolean refused = judge.apply(x);
        // Other items of a batch may have gone through, so the batch is never resent.
        for (Reply item : x.platform.items(x)) {
            judge.apply(new Exchange(x.platform, x.call, item, x.now));
        }
        return new Verdict(refused && !wasRedirected(x), judge.limits, x);
    }

    /** A client that does not report its redirects still shows one if it answers a write with the reply to a GET. */
    private static boolean wasRedirected(Exchange x) {
        return x.reply.isRedirected() || (x.reply.call().filter(Call::isRead).isPresent() && !x.call.isRead());
    }

    private boolean apply(Exchange x) {
        boolean decided = false;
        boolean refused = false;
        int first = limits.size();
        Rows rows = x.platform.rulesFor(x.status());
        for (int i = rows.next(0, x, false); i < rows.size(); i = rows.next(i + 1, x, decided)) {
            Rule rule = rows.get(i);
            long reset = rule.window == null ? Times.NONE : spentUntil(rule.window, rule.kind, x);
            if (reset == NOT_SPENT || !rule.signal.holds(x)) {
                continue;
            }
            if (rule.has(Trait.LOOK_ALIKE)) {
                return false;
            }
            if (rule.has(Trait.OWN_TIME)) {
                x.ignoreRetryAfter();
            }
            if (rule.finder != null) {
                for (Rule.Found found : rule.finder.apply(x)) {
                    add(Limit.of(rule, new Scope(x.call.account(), found.bucket()), found.until(), x));
                }
                continue;
            }
            boolean refusal = rule.refusal.holds(x);
            Limit limit = Limit.of(rule, rule.bucket.scope(x), rule.timing == null ? reset : rule.timing.until(x), x);
            if (!decided && (refusal || rule.window == null)) {
                decided = true;
                refused = refusal;
                insert(first, limit);
            } else {
                add(limit);
            }
        }
        return refused;
    }

    /**
     * When the rule's window opens again, {@link Times#NONE} if the reply does not say, or {@link #NOT_SPENT}.
     */
    private static long spentUntil(Budget window, Kind kind, Exchange x) {
        List<Reading> readings = window.stated(x);
        long latest = NOT_SPENT;
        for (int i = 0; i < readings.size(); i++) {
            latest = readings.get(i).remaining() == 0
                    ? Math.max(latest, readings.get(i).resetAt())
                    : latest;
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
        insert(limits.size(), limit);
    }

    /** Nearly every reply has one limit or none. */
    private void insert(int index, Limit limit) {
        if (limits.isEmpty()) {
            limits = List.of(limit);
        } else {
            List<Limit> more = new ArrayList<>(limits);
            more.add(index, limit);
            limits = List.copyOf(more);
        }
    }
}
