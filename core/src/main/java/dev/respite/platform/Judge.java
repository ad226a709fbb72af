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
        return x.reply.isRedirected()
                || (!x.call.isRead() && x.reply.call().filter(Call::isRead).isPresent());
    }

    private boolean apply(Exchange x) {
        boolean decided = false;
        boolean refused = false;
        int first = limits.size();
        for (Rule rule : x.platform.rulesFor(x.status())) {
            if ((decided && !rule.isAdditional()) || !matches(rule, x)) {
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
            boolean refusal = rule.refusal.test.test(x);
            Limit limit =
                    Limit.of(rule, rule.bucket.scope(x), rule.timing == null ? Times.NONE : rule.timing.until(x), x);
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

    private static boolean matches(Rule rule, Exchange x) {
        long clues = rule.signal.clues;
        if (clues != Clues.UNKNOWN && (clues & x.json().clues()) == 0) {
            return false;
        }
        return (rule.window == null || isSpent(rule.window, rule.kind, x)) && rule.signal.test.test(x);
    }

    private static boolean isSpent(Budget window, Kind kind, Exchange x) {
        List<Reading> readings = window.stated(x);
        for (int i = 0; i < readings.size(); i++) {
            Reading reading = readings.get(i);
            // Without a time it says nothing, unless it is a cap that has just refused the call.
            if (reading.remaining() == 0
                    && (x.status() == 429 || !x.isCached())
                    && (reading.resetAt() != Times.NONE
                            || x.retryAfter() != Times.NONE
                            || (kind == Kind.STOP && x.status() == 429))) {
                return true;
            }
        }
        return false;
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
