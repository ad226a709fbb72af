package dev.respite.platform;

import dev.respite.platform.Route.Claim;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The full names of a call's buckets and counts. Calls that differ only in their ids share one. */
final class Placement {
    private final String host;
    private final @Nullable String[] plainNames;

    /** By the index of the bucket in the platform's list; null where the call is not in it. */
    final @Nullable String[] names;

    final List<String> buckets;
    final List<Claim> claims;

    /**
     * Places a call.
     *
     * @param host empty unless the platform's hosts count separately
     */
    Placement(Platform platform, Address address, String host, @Nullable String[] plainNames) {
        this.host = host;
        this.plainNames = plainNames;
        this.names = new String[plainNames.length];
        Set<String> distinct = new LinkedHashSet<>(List.of(Scope.EVERYTHING));
        for (int i = 0; i < names.length; i++) {
            String plain = plainNames[i];
            if (plain != null) {
                String name = host.isEmpty() ? plain : plain.equals(Scope.EVERYTHING) ? host : host + ' ' + plain;
                // The blocks and counts of many accounts will hold these names.
                names[i] = name.intern();
                distinct.add(name.intern());
            }
        }
        List<Claim> drawn = new ArrayList<>();
        for (Budget budget : platform.budgets()) {
            String bucket = names[platform.indexOf(budget.bucket())];
            for (int slot = 0; bucket != null && slot < budget.slots(); slot++) {
                drawn.add(new Claim(budget, slot, budget.counter(slot, bucket).intern(), budget.cost(address)));
            }
        }
        this.buckets = List.copyOf(distinct);
        this.claims = List.copyOf(drawn);
    }

    boolean isFor(String otherHost, @Nullable String[] otherNames) {
        return host.equals(otherHost) && Arrays.equals(plainNames, otherNames);
    }
}
