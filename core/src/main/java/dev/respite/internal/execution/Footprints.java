package dev.respite.internal.execution;

import dev.respite.http.Call;
import dev.respite.internal.Faults;
import dev.respite.internal.rules.Claim;
import dev.respite.internal.rules.Route;
import dev.respite.internal.rules.Rulebook;
import dev.respite.internal.rules.Terms;
import dev.respite.internal.state.Charge;
import dev.respite.internal.state.ColdStart;
import dev.respite.internal.state.Key;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Translates a call, as the platform's rules place it, into the keys and charges of the app's state. */
final class Footprints {
    private final Rulebook rules;
    private final RouteMemory memory;
    private final Settings settings;
    private final RateLearning rates;
    private final long instance;

    Footprints(Rulebook rules, RouteMemory memory, Settings settings, RateLearning rates, long instance) {
        this.rates = rates;
        this.rules = rules;
        this.memory = memory;
        this.settings = settings;
        this.instance = instance;
    }

    /** Whether a call on this route must be counted even while nothing is known of any scope. */
    boolean needsCounting(Route route) {
        if (route.isCountedFromTheStart()) {
            return true;
        }
        RouteMemory.Known known = memory.of(route.name());
        return (route.mayBeReported(false) && known.isCold(false))
                || (route.mayBeReported(true) && known.isCold(true))
                || rates.isContested(route.name());
    }

    List<Key> scopes(Call call, Route route) {
        List<Key> scopes = new ArrayList<>(
                (call.tenant().isEmpty() ? 2 : 3) * route.buckets().size());
        for (String bucket : route.buckets()) {
            scopes.add(Key.app(bucket));
            scopes.add(Key.account(call.account(), bucket));
            if (!call.tenant().isEmpty()) {
                scopes.add(Key.tenant(call.tenant(), bucket));
            }
        }
        return scopes;
    }

    Footprint of(Call call) {
        Route route = rules.route(call);
        return of(call, route, scopes(call, route), weightOf(call.tenant()));
    }

    Footprint of(Call call, Route route, List<Key> scopes, double tenantWeight) {
        List<Charge> charges = new ArrayList<>(route.claims().size() + 2);
        for (Claim claim : route.claims()) {
            charges.add(charge(claim, call));
        }
        Key own = Key.account(call.account(), route.lane());
        rates.addCharges(charges, call, route.name());
        RouteMemory.Known known = memory.of(route.name());
        addColdStart(charges, Key.account(call.account(), route.name()), known);
        addColdStart(charges, Key.app(route.name()), known);
        // A guard that only observes holds nothing back, so its jobs have no turns to keep.
        return new Footprint(call, settings.observeOnly() ? "" : call.job(), tenantWeight, own, scopes, charges);
    }

    /** 0 for no tenant. A fault in the user's function must not fail the call. */
    double weightOf(String tenant) {
        try {
            double weight = tenant.isEmpty() ? 0 : settings.tenantWeights().applyAsDouble(tenant);
            if (tenant.isEmpty() || (weight > 0 && Double.isFinite(weight))) {
                return weight;
            }
            throw new IllegalArgumentException();
        } catch (RuntimeException e) {
            Faults.log("tenantWeights, which must give a number above zero", e);
            return 1;
        }
    }

    /** Needed if replies may report a limit of this owner's on the route, and have not been quiet for long. */
    private void addColdStart(List<Charge> charges, Key route, RouteMemory.Known known) {
        if (!known.isCold(route.isAppWide())) {
            return;
        }
        int cost = 0;
        for (Charge charge : charges) {
            if (charge.terms().isReported() && charge.key().type() == route.type()) {
                cost = Math.max(cost, charge.cost());
            }
        }
        if (cost > 0) {
            Terms terms =
                    Terms.of(ColdStart.NAME, Terms.Type.COLD_START).assuming(known.callsAtOnce(route.isAppWide()));
            charges.add(new Charge(route, terms, cost, false, 0, instance));
        }
    }

    /** Several calls of one job as if they were one, which draws on each count what they all do. */
    Footprint ofAll(List<Call> calls) {
        Set<Key> scopes = new LinkedHashSet<>();
        Map<List<Object>, Charge> sums = new LinkedHashMap<>();
        for (Call call : calls) {
            Footprint each = of(call);
            scopes.addAll(each.scopes());
            for (Charge charge : each.charges()) {
                if (charge.terms().type() != Terms.Type.COLD_START) {
                    sums.merge(List.of(charge.key(), charge.terms().name()), charge, Footprints::sum);
                }
            }
        }
        Footprint first = of(calls.get(0));
        return new Footprint(
                first.call(),
                first.job(),
                first.tenantWeight(),
                first.route(),
                List.copyOf(scopes),
                List.copyOf(sums.values()));
    }

    /** A limit that only spaces calls out never has room for all at once, so it is asked for no more than it can give. */
    private static Charge sum(Charge one, Charge other) {
        long most = switch (one.terms().type()) {
            case USAGE, LEARNED_RATE -> 1;
            case SLIDING -> Math.max(other.cost(), one.usable(one.terms().limit()));
            default -> Integer.MAX_VALUE;
        };
        return one.withCost((int) Math.min((long) one.cost() + other.cost(), most));
    }

    Charge charge(Claim claim, Call call) {
        Key key = claim.appWide() ? Key.app(claim.bucket()) : Key.account(call.account(), claim.bucket());
        int reserve = call.isBackground() ? settings.reservePercent() : 0;
        return new Charge(key, terms(claim), claim.cost(call), call.isBackground(), reserve, instance);
    }

    /** A charge of nothing, by which a count can be read. */
    Charge look(Claim claim, Key key) {
        return new Charge(key, terms(claim), 0, false, 0, instance);
    }

    /** Where a daily quota is not stated, the count at which the platform last refused a call is the best guess at it. */
    private Terms terms(Claim claim) {
        Terms terms = claim.terms();
        return terms.type() == Terms.Type.DAILY && terms.limit() == 0
                ? terms.assuming(memory.refusedAt(claim.count(), claim.bucket(), terms.assumed()))
                : terms;
    }
}
