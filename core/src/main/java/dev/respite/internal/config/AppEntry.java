package dev.respite.internal.config;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One app under {@code respite.apps}.
 *
 * @param platform a built-in platform, one under {@code respite.platforms}, or one that the application supplies
 * @param hosts the URLs whose calls belong to this app, in place of the platform's own
 * @param maxWait how long one call may wait in all
 * @param waitThroughStops whether a call also sits out a stop whose end is known and within {@code maxWait}
 * @param budgets a limit, or {@code off}, for any of the platform's budgets
 * @param reservePercent how much of every budget background calls leave
 * @param tenantWeights the weight of any tenant whose share is not the usual one
 * @param observeOnly whether to report what would be held back, and hold back nothing
 */
public record AppEntry(
        @Nullable String platform,
        List<String> hosts,
        Duration maxWait,
        boolean waitThroughStops,
        Map<String, String> budgets,
        @Nullable Integer reservePercent,
        Map<String, String> tenantWeights,
        boolean observeOnly) {
    public AppEntry {
        hosts = requireNonNullElse(hosts, List.of());
        maxWait = requireNonNullElse(maxWait, Duration.ofSeconds(10));
        budgets = Spelling.distinct(budgets);
        tenantWeights = Spelling.distinct(tenantWeights);
    }
}
