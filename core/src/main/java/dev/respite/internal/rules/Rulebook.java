package dev.respite.internal.rules;

import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.internal.parse.JsonValues;
import dev.respite.internal.parse.Request;
import dev.respite.internal.parse.Uris;
import dev.respite.platform.Platform;
import dev.respite.platform.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A platform's table as one guard uses it: it places calls and reads replies. It also learns from the replies, in
 * bounded memory, which ad account a campaign belongs to, which routes are one, and how far a server's clock lags. So
 * a call's route may differ before and after a reply. Thread-safe.
 */
public final class Rulebook {
    private static final Logger LOG = LoggerFactory.getLogger(Rulebook.class);

    final PlatformSpec platform;
    final @Nullable Memory memory;

    /** True while the user has stated a budget and has not yet been told of a call that it misses. */
    private final AtomicBoolean watchesUncounted;

    public Rulebook(Platform platform) {
        this(PlatformSpec.of(platform), new Memory());
    }

    Rulebook(PlatformSpec platform, @Nullable Memory memory) {
        this.platform = platform;
        this.memory = memory;
        this.watchesUncounted =
                new AtomicBoolean(memory != null && platform.budgets.stream().anyMatch(BudgetSpec::isStatedByUser));
    }

    /** The platform's shared rulebook, which learns nothing. */
    public static Rulebook stateless(Platform platform) {
        return PlatformSpec.of(platform).stateless;
    }

    public Route route(Call call) {
        Request request = Request.of(call);
        if (request.lastRoute() instanceof Route known && known.isCurrentFor(this)) {
            return known;
        }
        int version = memoryVersion();
        Address address = address(request);
        List<Route> items = new ArrayList<>();
        for (Call item : platform.batching.calls(address)) {
            items.add(new Route(this, version, address(Request.of(item)), List.of()));
        }
        Route route = new Route(this, version, address, items);
        request.rememberRoute(route);
        if (watchesUncounted.get()) {
            reportIfUncounted(route);
        }
        return route;
    }

    private Address address(Request request) {
        String path = Objects.requireNonNullElse(request.uri().getRawPath(), "");
        return new Address(request, path, platform.definition, memory);
    }

    /** A call whose URL is not the platform's and that nothing counts was most likely described by a part of its URL. */
    private void reportIfUncounted(Route route) {
        boolean counted = route.claims().stream()
                .anyMatch(
                        claim -> claim.spec().isStatedByUser() || claim.terms().type() == Terms.Type.DAILY);
        boolean foreign = Uris.host(route.address.uri()).isEmpty()
                || (!platform.definition.hosts.isEmpty() && !platform.serves(route.address.uri()));
        if (!counted && foreign && watchesUncounted.getAndSet(false)) {
            LOG.warn(
                    "No stated budget counts '{}', whose URL is not one of {}'s. If one should, give the Call the whole"
                            + " URL. Further such calls are not reported",
                    route.name(),
                    platform.name());
        }
    }

    /** Reads a reply. No reply, however malformed, makes it throw. */
    public Verdict read(Call call, Reply reply, long nowMillis) {
        if (isQuiet(reply)) {
            return Verdict.NONE;
        }
        Exchange x = new Exchange(this, call, reply, nowMillis);
        if (memory == null) {
            return RuleEvaluator.evaluate(x);
        }
        platform.definition.learner.accept(x);
        Verdict verdict = RuleEvaluator.evaluate(x);
        if (!platform.definition.mergesRoutes) {
            return verdict;
        }
        return switch (learnRoutes(memory.merger, x, verdict)) {
            case ROUTE_AS_SENT -> verdict;
            case NEWLY_MERGED_ROUTE -> RuleEvaluator.evaluate(new Exchange(this, call, reply, nowMillis));
            // The stateless rulebook knows of no merge. The reply's window is not the merged route's either.
            case OWN_ROUTE -> platform.stateless.read(call, reply, nowMillis).withoutReadings();
        };
    }

    private RouteMerger.Blocks learnRoutes(RouteMerger merger, Exchange x, Verdict verdict) {
        if (x.status() < 400 && !verdict.refused() && !x.isCached() && !merger.isIdle()) {
            merger.succeeded(x);
        }
        for (Limit limit : verdict.limits()) {
            boolean renews = !x.route().name().endsWith(x.route().ownName);
            if (((verdict.refused() && x.status() >= 400) || renews)
                    && limit.scope().bucket().equals(x.route().name())
                    && isGuessed(x.address())) {
                return merger.refused(x, x.route().ownName, limit.until().toEpochMilli());
            }
        }
        return RouteMerger.Blocks.ROUTE_AS_SENT;
    }

    /** Whether no pattern of the platform's says which parts of the path are ids. */
    private boolean isGuessed(Address address) {
        return RoutePattern.first(address, platform.definition.routes) == null;
    }

    /** Whether the reply is a success that {@link #read} would find nothing in, and learn nothing from. */
    public boolean isQuiet(Reply reply) {
        if (reply.status() >= 300
                || platform.readsSuccesses
                || !platform.countsEveryCall
                || !platform.batching.equals(Batching.NONE)) {
            return false;
        }
        for (String header : platform.telltaleHeaders) {
            if (reply.headers().containsKey(header)) {
                return false;
            }
        }
        return memory == null || memory.merger.isIdle();
    }

    /** The most bytes of body that {@link #read} may ask for. A client that cannot block fetches these ahead. */
    public int bodyLimit(Call call, int status) {
        int ofBatch = status < 300 && !platform.batching.equals(Batching.NONE)
                ? platform.batching.bodyLimit(address(Request.of(call)))
                : 0;
        return ofBatch > 0 ? ofBatch : status >= 400 || platform.readsSuccesses ? JsonValues.LIMIT : 0;
    }

    /** Whether the start of a body already shows that {@link #read} will ask for no more of it. */
    public boolean hasSeenEnough(Call call, int status, Reply.Body start) {
        return status < 400
                && platform.successOpensWith != null
                && bodyLimit(call, status) == JsonValues.LIMIT
                && JsonValues.opensOtherwise(start, platform.successOpensWith);
    }

    /** The sliding and daily counts that the whole app shares under a fixed name, such as YouTube's units. */
    public List<Claim> appClaims() {
        List<Claim> claims = new ArrayList<>();
        for (BudgetSpec budget : platform.budgets) {
            String name = platform.perHost && !budget.bucket().acrossHosts ? null : budget.bucket().fixedName;
            Claim claim = Claim.on(budget, 0);
            if (name != null && claim.appWide() && !claim.terms().isReported()) {
                claims.add(claim.in(name, 0));
            }
        }
        return claims;
    }

    /** The claim, at no price, that a stored count belongs to; empty if the platform no longer has its budget. */
    public Optional<Claim> claim(String countName, Scope scope) {
        return platform.bucketKinds.stream()
                .flatMap(kind -> kind.claims().stream())
                .filter(claim -> claim.count().equals(countName))
                .findFirst()
                .map(claim -> claim.in(scope.bucket(), 0));
    }

    /** The real name of a bucket that an operator typed, or an {@link IllegalArgumentException} with the valid forms. */
    public String bucketNamed(String typed) {
        return new BucketNames(platform).parse(typed);
    }

    /** The bucket whose app-wide block people mean by "the app is blocked": all calls, or Meta's plain Graph calls. */
    public String mainBucket() {
        return platform.definition.mainBucket;
    }

    /** Whether a bucket is about one chat, channel or login, so that its block is no incident even if it holds every account. */
    public static boolean isOneTargets(String bucket) {
        return bucket.contains(BucketSpec.FOR);
    }

    int memoryVersion() {
        return memory == null ? 0 : memory.version();
    }

    String merged(Address address, String route) {
        return memory == null || memory.merger.isIdle() || !isGuessed(address)
                ? route
                : memory.merger.merged(address, route);
    }

    String shared(String name) {
        return memory == null ? name : memory.shared(name);
    }
}
