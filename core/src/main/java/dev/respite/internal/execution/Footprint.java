package dev.respite.internal.execution;

import dev.respite.http.Call;
import dev.respite.internal.state.Charge;
import dev.respite.internal.state.Key;
import java.util.List;

/**
 * Where a call stands in an app's state.
 *
 * @param job empty if it has none
 * @param tenantWeight 0 if it has no tenant
 * @param route the scope of its account, route and target, all of whose calls meet the same limits
 * @param scopes every scope whose block holds it back
 * @param charges what it draws from each budget, whether or not that has a count yet
 */
record Footprint(Call call, String job, double tenantWeight, Key route, List<Key> scopes, List<Charge> charges) {}
