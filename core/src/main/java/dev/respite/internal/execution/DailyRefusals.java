package dev.respite.internal.execution;

import dev.respite.internal.execution.Admission.Ticket;
import dev.respite.internal.rules.Limit;
import dev.respite.internal.state.Charge;
import dev.respite.internal.state.DailyTotal;
import dev.respite.internal.state.Hold;
import dev.respite.internal.state.Key;
import dev.respite.internal.state.ScopeState;
import dev.respite.platform.Basis;
import org.jspecify.annotations.Nullable;

/** Learns from a day's first refusal roughly where a daily limit lies that nobody has stated. */
final class DailyRefusals {
    private final Engine engine;
    private final RouteMemory memory;

    DailyRefusals(Engine engine, RouteMemory memory) {
        this.engine = engine;
        this.memory = memory;
    }

    /** Returns the limit that refused a call, with a surer end if today's count gives one. */
    Limit learnFrom(Limit limit, Ticket ticket, long now) {
        Key key = Key.of(limit.scope());
        ScopeState state = limit.basis() == Basis.CALENDAR || limit.mayBeStale()
                ? engine.state.local().state(key)
                : null;
        for (Charge charge : ticket.charges()) {
            if (state != null
                    && charge.key().equals(key)
                    && state.count(charge.terms().name(), now) instanceof DailyTotal daily) {
                return learnFrom(limit, daily, charge, state.hold(now), now);
            }
        }
        return limit;
    }

    private Limit learnFrom(Limit limit, DailyTotal daily, Charge charge, @Nullable Hold standing, long now) {
        boolean passedToday = standing == null
                ? daily.wasRefusedYesterday(charge, now) && daily.answered(now) > 0
                : standing.isLive(now) && standing.basis() == Basis.CALENDAR;
        if (limit.mayBeStale() && !passedToday) {
            return limit;
        }
        if (standing == null) {
            remember(daily, charge, now);
        }
        var _ = engine.change(draft -> draft.change(
                charge.key(),
                state -> state.count(daily.name(), now) instanceof DailyTotal current
                        ? state.with(current.afterRefusal(charge, now), now)
                        : state));
        return limit.mayBeStale() ? limit.untilMidnight(daily.horizon(charge, now)) : limit;
    }

    /** The limit lies between what has been answered and what has been sent. An assumption that fits that is kept. */
    private void remember(DailyTotal daily, Charge charge, long now) {
        long assumed = charge.terms().assumed();
        boolean asAssumed =
                daily.answered(now) <= assumed && assumed < daily.spent().total(now);
        if (!asAssumed && daily.answered(now) > 0) {
            memory.sawDailyRefusal(daily.name(), charge.key().bucket(), daily.answered(now));
        }
    }
}
