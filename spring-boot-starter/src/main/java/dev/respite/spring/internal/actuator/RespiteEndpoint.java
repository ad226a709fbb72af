package dev.respite.spring.internal.actuator;

import static java.util.Objects.requireNonNullElse;

import dev.respite.Guard;
import dev.respite.internal.config.Spelling;
import dev.respite.internal.rules.Names;
import dev.respite.limit.Allowance;
import dev.respite.limit.Block;
import dev.respite.limit.WaitingLine;
import dev.respite.platform.Scope;
import dev.respite.spring.internal.Guards;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.InvalidEndpointRequestException;
import org.springframework.boot.actuate.endpoint.annotation.DeleteOperation;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.lang.Nullable;

/**
 * The Actuator endpoint {@code respite}. Hold and release exist only with {@code
 * management.endpoint.respite.access=unrestricted}.
 */
@Endpoint(id = "respite", defaultAccess = Access.READ_ONLY)
public final class RespiteEndpoint {
    // Boot 3 takes a parameter for optional by Spring's Nullable, and not by JSpecify's.

    private static final int DEFAULT_SIZE = 100;
    private static final int MAX_SIZE = 1000;
    private static final Comparator<Scope> ORDER = Comparator.comparing(Owner::of)
            .thenComparing(scope -> requireNonNullElse(scope.tenant(), ""))
            .thenComparing(scope -> requireNonNullElse(scope.account(), ""))
            .thenComparing(scope -> scope.bucket());

    private final Guards guards;

    public RespiteEndpoint(Guards guards) {
        this.guards = guards;
    }

    /** Each app with its platform, its number of live blocks, and whether other instances share them. */
    @ReadOperation
    public Map<String, Object> apps() {
        Map<String, Object> apps = new TreeMap<>();
        guards.all()
                .forEach(guard -> apps.put(
                        guard.name(),
                        Map.of(
                                "platform",
                                guard.platform().name(),
                                "blocks",
                                guard.countBlocks(scope -> true),
                                "shared",
                                guard.isShared())));
        return Map.of("apps", apps);
    }

    /**
     * One page each of an app's blocks, budgets and waiting lines. The app's own blocks and budgets come first, and the
     * longest lines.
     *
     * @param scope {@code app}, {@code tenant} or {@code account}
     * @param page from 0
     */
    @ReadOperation
    public Map<String, Object> app(
            @Selector String app,
            @Nullable String scope,
            @Nullable String account,
            @Nullable String tenant,
            @Nullable String bucket,
            @Nullable Integer page,
            @Nullable Integer size) {
        return checked(() -> {
            Guard guard = guards.named(app);
            Page wanted = new Page(requireNonNullElse(page, 0), requireNonNullElse(size, DEFAULT_SIZE));
            Predicate<Scope> filter = owner(scope)
                    .and(each -> account == null || account.equals(each.account()))
                    .and(each -> tenant == null || tenant.equals(each.tenant()))
                    .and(each -> bucket == null || bucket.equals(each.bucket()));
            List<WaitingLine> lines = guard.lines().stream()
                    .filter(line -> filter.test(line.scope()))
                    .toList();
            Comparator<Allowance> budgetOrder =
                    Comparator.comparing(Allowance::scope, ORDER).thenComparing(Allowance::budget);
            return Map.of(
                    "blocks",
                    wanted.of(guard.blocks(filter), Comparator.comparing(Block::scope, ORDER), Views::of),
                    "budgets",
                    wanted.of(guard.budgets(filter), budgetOrder, Views::of),
                    "lines",
                    wanted.of(
                            lines, Comparator.comparingLong(WaitingLine::length).reversed(), Views::of));
        });
    }

    /** Stops the calls of the app, a tenant or an account, or one bucket of them, for a duration or until an ISO 8601 time. */
    @WriteOperation
    public Map<String, Object> hold(
            @Selector String app,
            @Nullable String account,
            @Nullable String tenant,
            @Nullable String bucket,
            @Nullable String duration,
            @Nullable String until) {
        return checked(() -> {
            Guard guard = guards.named(app);
            Scope scope = scope(account, tenant, bucket);
            guard.hold(scope, end(duration, until));
            // All the owner's blocks, since the guard may spell the bucket otherwise than the operator did.
            List<Block> held = guard.blocks(each -> each.bucket(scope.bucket()).equals(scope));
            return Views.change(guard, "blocks", held.stream().map(Views::of).toList());
        });
    }

    /** Ends the block on exactly this scope. */
    @DeleteOperation
    public Map<String, Object> release(
            @Selector String app, @Nullable String account, @Nullable String tenant, @Nullable String bucket) {
        return checked(() -> {
            Guard guard = guards.named(app);
            return Views.change(guard, "released", guard.release(scope(account, tenant, bucket)));
        });
    }

    private Instant end(@Nullable String duration, @Nullable String until) {
        if (duration != null && until == null) {
            return guards.clock().instant().plus(Spelling.duration(duration));
        }
        if (until != null && duration == null) {
            return OffsetDateTime.parse(until.strip()).toInstant();
        }
        throw new IllegalArgumentException("Give exactly one of duration and until");
    }

    private static Scope scope(@Nullable String account, @Nullable String tenant, @Nullable String bucket) {
        return new Scope(account, requireNonNullElse(bucket, Scope.EVERYTHING), tenant);
    }

    private static Predicate<Scope> owner(@Nullable String scope) {
        if (scope == null || scope.isBlank()) {
            return each -> true;
        }
        Owner owner = Names.find("scope", scope, List.of(Owner.values()), Owner::label);
        return owner::owns;
    }

    private static Map<String, Object> checked(Supplier<Map<String, Object>> operation) {
        try {
            return operation.get();
        } catch (IllegalArgumentException | DateTimeException e) {
            String reason = String.valueOf(e.getMessage());
            throw new InvalidEndpointRequestException(reason, reason, e);
        }
    }

    private record Page(int number, int size) {
        Page {
            if (number < 0 || size < 1 || size > MAX_SIZE) {
                throw new IllegalArgumentException("The page must be 0 or more, and its size from 1 to " + MAX_SIZE);
            }
        }

        <T> Map<String, Object> of(List<T> all, Comparator<T> order, Function<T, Map<String, Object>> view) {
            var items = all.stream()
                    .sorted(order)
                    .skip((long) number * size)
                    .limit(size)
                    .map(view)
                    .toList();
            return Map.of("total", all.size(), "page", number, "size", size, "items", items);
        }
    }
}
