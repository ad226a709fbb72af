package dev.respite.internal.execution;

import dev.respite.http.Call;
import dev.respite.internal.parse.Times;
import dev.respite.internal.rules.Claim;
import dev.respite.internal.rules.Terms;
import dev.respite.internal.state.Charge;
import dev.respite.internal.state.Count;
import dev.respite.internal.state.DailyTotal;
import dev.respite.internal.state.Draft;
import dev.respite.internal.state.Hold;
import dev.respite.internal.state.Key;
import dev.respite.internal.state.LearnedRate;
import dev.respite.internal.state.Level;
import dev.respite.internal.state.ScopeState;
import dev.respite.internal.state.TenantUse;
import dev.respite.internal.sync.LocalCopy;
import dev.respite.limit.Allowance;
import dev.respite.limit.Block;
import dev.respite.limit.WaitingLine;
import dev.respite.platform.Basis;
import dev.respite.platform.Kind;
import dev.respite.platform.Scope;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What an operator can see and do: list blocks, budgets and lines, and hold or release a scope. */
public final class Operations {
    /** So many counts are read in one step, so that a look at all of them keeps no call waiting. */
    private static final int AT_ONCE = 200;

    private final Engine engine;
    private final LocalCopy local;

    Operations(Engine engine) {
        this.engine = engine;
        this.local = engine.state.local();
    }

    /** The live blocks, in no order. */
    public Stream<Block> blocks(Predicate<Scope> filter) {
        long now = engine.now();
        local.evictExpired(now);
        return local.states().flatMap(state -> {
            Hold hold = state.shown();
            return hold != null && hold.isLive(now) && filter.test(state.key().scope())
                    ? Stream.of(hold.toBlock(state.key()))
                    : Stream.empty();
        });
    }

    public void hold(Scope scope, Instant until) {
        long now = engine.now();
        if (!until.isAfter(Instant.ofEpochMilli(now)) || until.isAfter(Instant.ofEpochMilli(now + Times.HORIZON))) {
            throw new IllegalArgumentException("A hold must end within the next 35 days, not at " + until);
        }
        long end = until.toEpochMilli();
        Hold hold = Hold.of(Kind.STOP, "operator", Basis.STATED, end, 0, end + Hold.LEASE);
        engine.state.changeBlock(keyOf(scope), state -> state.block(hold, now));
    }

    private Key keyOf(Scope scope) {
        Key exact = Key.of(scope);
        return local.get(exact) != null ? exact : Key.of(scope.bucket(engine.rules.bucketNamed(scope.bucket())));
    }

    public boolean release(Scope scope) {
        Scope main = Scope.app().bucket(engine.rules.mainBucket());
        // Meta's code 4 opens the app's own breaker, so it is what an operator means by releasing the app.
        boolean mainReleased = scope.equals(Scope.app()) && !main.equals(scope) && releaseExactly(main);
        return releaseExactly(scope) || mainReleased;
    }

    private boolean releaseExactly(Scope scope) {
        long now = engine.now();
        Key key = keyOf(scope);
        ScopeState before = local.state(key);
        Hold shown = before == null ? null : before.shown();
        boolean blocked = shown != null && shown.isLive(now);
        // The counts first, so that the callers whom the block's end wakes find room.
        boolean spent =
                engine.state.run(draft -> forgetSpentCounts(key, draft, now)).join();
        engine.state.changeBlock(key, state -> state.released(now));
        if (spent && !blocked) {
            engine.released(key);
        }
        return blocked || spent;
    }

    /** A count that still has room is not what holds calls back, so what it knows is kept. */
    private boolean forgetSpentCounts(Key key, Draft draft, long now) {
        List<Count> counts = draft.state(key).withoutEnded(now).counts();
        List<Count> kept =
                counts.stream().filter(count -> !isSpent(key, count, now)).toList();
        draft.change(key, state -> state.withCounts(kept));
        return kept.size() < counts.size();
    }

    private boolean isSpent(Key key, Count count, long now) {
        return count instanceof LearnedRate
                || (count instanceof DailyTotal daily && daily.spentLimit() > 0)
                || look(key, count)
                        .filter(charge -> count.turnAt(charge.withCost(1), 1, now) > now)
                        .isPresent();
    }

    private Optional<Charge> look(Key key, Count count) {
        return engine.rules.claim(count.name(), key.scope()).map(claim -> engine.footprints.look(claim, key));
    }

    /** Every count in use whose scope passes the filter, and the app's named quotas whether in use or not. */
    public List<Allowance> budgets(Predicate<Scope> filter) {
        Map<List<Object>, Charge> charges = new LinkedHashMap<>();
        Stream.concat(
                        engine.rules.appClaims().stream()
                                .map(claim -> engine.footprints.look(claim, Key.app(claim.bucket()))),
                        local.states()
                                .flatMap(state ->
                                        state.counts().stream().flatMap(count -> look(state.key(), count).stream())))
                .filter(charge -> filter.test(charge.key().scope()))
                .forEach(charge ->
                        charges.putIfAbsent(List.of(charge.key(), charge.terms().name()), charge));
        return allowances(List.copyOf(charges.values()));
    }

    public List<Allowance> budgets(Call call) {
        List<Charge> charges = new ArrayList<>(engine.footprints.of(call).charges());
        for (Claim claim : engine.rules.route(call).claims()) {
            if (claim.appWide() && !call.tenant().isEmpty()) {
                charges.add(engine.footprints.look(claim, Key.tenant(call.tenant(), claim.bucket())));
            }
        }
        return allowances(charges);
    }

    private List<Allowance> allowances(List<Charge> charges) {
        long now = engine.now();
        List<Allowance> allowances = new ArrayList<>();
        for (int from = 0; from < charges.size(); from += AT_ONCE) {
            List<Charge> part = charges.subList(from, Math.min(from + AT_ONCE, charges.size()));
            allowances.addAll(engine.state
                    .run(draft -> Draw.of(part, draft, now).stream()
                            .filter(draw -> !draw.isColdStart()
                                    && !draw.isLearnedRate()
                                    && (draw.key().type() != Key.Type.TENANT || draw.count() instanceof TenantUse))
                            .map(draw -> allowance(draw, now))
                            .toList())
                    .join());
        }
        return allowances;
    }

    private static Allowance allowance(Draw draw, long now) {
        Level level = draw.count().level(draw.charge(), now);
        return new Allowance(
                Terms.budgetOf(draw.count().name()),
                draw.key().scope(),
                level.used(),
                level.limit() > 0 ? OptionalLong.of(level.limit()) : OptionalLong.empty(),
                level.resetAt() > 0 ? Optional.of(Instant.ofEpochMilli(level.resetAt())) : Optional.empty());
    }

    /** The lines in which calls are waiting, longest first. */
    public List<WaitingLine> lines() {
        long now = engine.now();
        return local.states()
                .filter(state -> state.line().length(now) > 0)
                .map(state -> new WaitingLine(
                        state.key().scope(),
                        state.line().length(now),
                        Instant.ofEpochMilli(state.line().lastDue())))
                .sorted(Comparator.comparingLong(WaitingLine::length).reversed())
                .toList();
    }
}
