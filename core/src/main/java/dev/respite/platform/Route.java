package dev.respite.platform;

import static java.util.Objects.requireNonNull;

import dev.respite.http.Call;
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
    private final Placement placement;

    Route(Platform platform, Call call) {
        this.platform = platform;
        this.address = new Address(call, platform.ignoredPrefix);
        String route = platform.routeNaming.apply(address);
        @Nullable String[] names = new String[platform.buckets.length];
        for (int i = 0; i < names.length; i++) {
            names[i] = platform.buckets[i].naming.apply(address, route);
        }
        String host = platform.perHost ? address.host() : "";
        int slot = (route.hashCode() + host.hashCode()) & (platform.placements.length - 1);
        Placement known = platform.placements[slot];
        if (known == null || !known.isFor(host, names)) {
            platform.placements[slot] = known = new Placement(platform, address, host, names);
        }
        this.placement = known;
    }

    /** The bucket of this route alone, such as {@code GET /2/tweets/:id}. It holds no token. */
    public String name() {
        return requireNonNull(nameOf(Bucket.ROUTE));
    }

    /** Every bucket whose block holds the call back. */
    public List<String> buckets() {
        return placement.buckets;
    }

    public List<Claim> claims() {
        return placement.claims;
    }

    @Nullable
    String nameOf(Bucket bucket) {
        return placement.names[platform.indexOf(bucket)];
    }
}
