package dev.respite.platform;

import dev.respite.http.Call;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a call stands on a platform: the buckets it is in and the budgets it draws on. It holds for any account. */
public final class Route {
    /**
     * A call's draw on one count of a budget.
     *
     * @param slot which of the budget's windows this is, where a platform reports several
     * @param counter the count's name: the budget's, then {@code #slot} unless that is 0, a space, and the bucket's
     * @param cost the platform's own price for the call
     */
    public record Claim(Budget budget, int slot, String counter, int cost) {}

    final Address address;

    private final Platform platform;
    private final String name;
    private final @Nullable String[] names;
    private final List<String> buckets = new ArrayList<>();
    private final List<Claim> claims = new ArrayList<>();

    Route(Platform platform, Call call) {
        this.platform = platform;
        this.address = new Address(call, platform.ignoredPrefix);
        String route = platform.routeNaming.apply(address);
        this.name = onHost(route);
        this.names = new String[platform.buckets.size()];
        buckets.add(Scope.EVERYTHING);
        for (int i = 0; i < names.length; i++) {
            String bucket = platform.buckets.get(i).naming.apply(address, route);
            if (bucket != null) {
                names[i] = bucket = bucket.equals(route) ? name : onHost(bucket);
                if (!buckets.contains(bucket)) {
                    buckets.add(bucket);
                }
            }
        }
        for (Budget budget : platform.budgets()) {
            String bucket = nameOf(budget.bucket());
            for (int slot = 0; bucket != null && slot < budget.slots(); slot++) {
                claims.add(new Claim(budget, slot, budget.counter(slot, bucket), budget.cost(address)));
            }
        }
    }

    private String onHost(String bucket) {
        if (!platform.perHost || address.host.isEmpty()) {
            return bucket;
        }
        return bucket.equals(Scope.EVERYTHING) ? address.host : address.host + ' ' + bucket;
    }

    /** The bucket of this route alone, such as {@code GET /2/tweets/:id}. It holds no token. */
    public String name() {
        return name;
    }

    /** Every bucket whose block holds the call back. Do not change the list. */
    public List<String> buckets() {
        return buckets;
    }

    /** Do not change the list. */
    public List<Claim> claims() {
        return claims;
    }

    @SuppressWarnings("ReferenceEquality") // A bucket and its app-wide twin share one naming function.
    @Nullable
    String nameOf(Bucket bucket) {
        for (int i = 0; i < names.length; i++) {
            if (platform.buckets.get(i).naming == bucket.naming) {
                return names[i];
            }
        }
        return null;
    }
}
