package dev.respite.internal.rules;

import dev.respite.platform.Scope;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where a call stands on a platform: the buckets it is in and the budgets it draws on. It holds for any account. */
public final class Route {
    final Address address;

    /** The route's name from the path alone, before any merging and without the host. */
    final String ownName;

    private final Rulebook rulebook;
    private final int memoryVersion;

    /** Empty unless the platform's hosts count separately. */
    private final String host;

    private final String mergedName;
    private final String name;
    private final String lane;
    private final List<String> buckets;

    /** For each of the platform's kinds of bucket, the name of the one that the call is in, or null. */
    private final @Nullable String[] nameByKind;

    private final List<Claim> claims;
    private final List<Route> items;
    private final boolean countedFromTheStart;
    private final boolean reportedForAccount;
    private final boolean reportedForApp;

    /**
     * Places a call.
     *
     * @param items the routes of the calls inside it, if it is a batch
     */
    Route(Rulebook rulebook, int memoryVersion, Address address, List<Route> items) {
        PlatformSpec platform = rulebook.platform;
        this.rulebook = rulebook;
        this.memoryVersion = memoryVersion;
        this.address = address;
        this.items = items;
        this.host = platform.perHost ? address.host() : "";
        this.ownName = platform.routeName(address);
        this.mergedName = rulebook.merged(address, ownName);
        this.name = fullName(BucketSpec.ROUTE, mergedName);

        List<String> names = new ArrayList<>();
        List<Claim> drawn = new ArrayList<>();
        addOnce(names, Scope.EVERYTHING);
        this.nameByKind = new String[platform.bucketKinds.size()];
        for (int i = 0; i < nameByKind.length; i++) {
            BucketKind kind = platform.bucketKinds.get(i);
            String plain = kind.spec().naming.of(address, mergedName);
            if (plain != null) {
                String full = fullName(kind.spec(), plain);
                nameByKind[i] = full;
                addOnce(names, full);
                if (!host.isEmpty()) {
                    // An operator's hold that names no host is meant for all of them.
                    addOnce(names, plain);
                }
                for (Claim claim : kind.claims()) {
                    drawn.add(claim.in(full, claim.spec().cost(address)));
                }
            }
        }
        // A block from before the merge still holds.
        if (!ownName.equals(mergedName)) {
            addOnce(names, fullName(BucketSpec.ROUTE, ownName));
        }
        this.lane = lane(names);
        addOnce(names, lane);
        items.forEach(item -> item.buckets.forEach(bucket -> addOnce(names, bucket)));
        this.buckets = List.copyOf(names);
        this.claims = items.isEmpty() ? List.copyOf(drawn) : claimsOfBatch(drawn, items);

        boolean counted = false;
        boolean forAccount = false;
        boolean forApp = false;
        for (Claim claim : claims) {
            boolean reported = claim.terms().isReported();
            counted |= !reported || claim.terms().documented() > 0;
            forAccount |= reported && !claim.appWide();
            forApp |= reported && claim.appWide();
        }
        this.countedFromTheStart = counted;
        this.reportedForAccount = forAccount;
        this.reportedForApp = forApp;
    }

    /** Of several targets, such as a broadcaster and a pair of broadcasters, the longest is the narrowest. */
    private String lane(List<String> names) {
        String target = "";
        for (String bucket : names) {
            int at = bucket.indexOf(BucketSpec.FOR);
            target = at >= 0 && bucket.length() - at > target.length() ? bucket.substring(at) : target;
        }
        return target.isEmpty() ? name : name + target;
    }

    private static void addOnce(List<String> names, String name) {
        if (!names.contains(name)) {
            names.add(name);
        }
    }

    /** A batch pays the sum of its items' prices, and its own price only on a count that no item draws on. */
    private static List<Claim> claimsOfBatch(List<Claim> own, List<Route> items) {
        Map<List<String>, Claim> byCount = new LinkedHashMap<>();
        for (Route item : items) {
            for (Claim claim : item.claims) {
                byCount.merge(
                        List.of(claim.count(), claim.bucket()),
                        claim,
                        (a, b) -> a.in(a.bucket(), a.price() + b.price()));
            }
        }
        own.forEach(claim -> byCount.putIfAbsent(List.of(claim.count(), claim.bucket()), claim));
        return List.copyOf(byCount.values());
    }

    /** The bucket of this route alone, such as {@code GET /2/tweets/:id}. It holds no token. */
    public String name() {
        return name;
    }

    /**
     * The bucket of the calls that meet the same limits as this one, and so wait in one line: the route, narrowed to the
     * call's target if it has one. It is among the {@link #buckets()}.
     */
    public String lane() {
        return lane;
    }

    /** Whether sending the call again could do something twice. */
    public boolean isWrite() {
        return !address.isRead() && !rulebook.platform.definition.harmless.test(address);
    }

    /** Whether the request packs several calls, even if they cannot be seen. */
    public boolean isBatch() {
        return rulebook.platform.batching.bodyLimit(address) > 0;
    }

    /** Every bucket whose block holds the call back. */
    public List<String> buckets() {
        return buckets;
    }

    public List<Claim> claims() {
        return claims;
    }

    /** Whether it draws on a budget that needs no reply to be known. */
    public boolean isCountedFromTheStart() {
        return countedFromTheStart;
    }

    /** Whether replies may report one of its budgets: the app's, or else the account's. */
    public boolean mayBeReported(boolean appWide) {
        return appWide ? reportedForApp : reportedForAccount;
    }

    boolean drawsOn(Claim claim) {
        return claims.stream()
                .anyMatch(
                        own -> own.count().equals(claim.count()) && own.bucket().equals(claim.bucket()));
    }

    /** Whether a claim is the whole app's, or one that no item of this batch is without. True if it is no batch. */
    boolean isSharedByAllItems(Claim claim) {
        return items.isEmpty() || claim.appWide() || items.stream().allMatch(item -> item.drawsOn(claim));
    }

    /** The name of the call's bucket of this kind, or null if it is in none. */
    public @Nullable String nameOf(BucketSpec bucket) {
        for (int i = 0; i < nameByKind.length; i++) {
            if (rulebook.platform.bucketKinds.get(i).spec().namesAs(bucket)) {
                return nameByKind[i];
            }
        }
        // Only a condition mentions this kind, so no block or count is kept by it.
        String plain = bucket.naming.of(address, mergedName);
        return plain == null ? null : fullName(bucket, plain);
    }

    private String fullName(BucketSpec bucket, String plain) {
        if (host.isEmpty() || bucket.acrossHosts) {
            return bucket.fixedName != null ? plain : rulebook.shared(plain);
        }
        return rulebook.shared(plain.equals(Scope.EVERYTHING) ? host : host + ' ' + plain);
    }

    boolean isCurrentFor(Rulebook other) {
        return rulebook == other && memoryVersion == other.memoryVersion();
    }
}
