package dev.respite.internal.rules;

import dev.respite.internal.parse.JsonPaths;
import dev.respite.platform.Platform;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A platform's finished table of rules and budgets, which a {@link Platform} wraps. Immutable. */
public final class PlatformSpec {
    private static Function<Platform, PlatformSpec> unwrap = platform -> {
        throw new IllegalStateException("Platform is not loaded");
    };

    final TableBuilder definition;
    final List<RuleSpec> rules;
    final List<BudgetSpec> budgets;
    final boolean perHost;
    final Batching batching;
    final @Nullable String successOpensWith;
    final JsonPaths jsonPaths;

    /** Each way of naming a bucket once: a bucket and its app-wide twin have the same names. */
    final List<BucketKind> bucketKinds;

    /** A success that has none of these headers reports no window or usage, and is not from a cache. */
    final List<String> telltaleHeaders;

    /** Whether some rule looks into the bodies of successes. */
    final boolean readsSuccesses;

    final boolean countsEveryCall;
    final Rulebook stateless;

    private final List<RuleSpec> rulesOfOk;

    PlatformSpec(TableBuilder definition) {
        this.definition = definition;
        this.rules = List.copyOf(definition.rules);
        this.rulesOfOk = rules.stream().filter(rule -> rule.status.test(200)).toList();
        this.budgets = List.copyOf(definition.budgets);
        this.perHost = definition.perHost;
        this.batching = definition.batching;
        this.successOpensWith = definition.successOpensWith;
        List<String> headers = new ArrayList<>(List.of("age"));
        List<BucketSpec> used = new ArrayList<>(List.of(BucketSpec.EVERYTHING, BucketSpec.ROUTE));
        List<ReplyField> fields = new ArrayList<>();
        for (BudgetSpec budget : budgets) {
            used.add(budget.bucket());
            fields.addAll(budget.fields());
            headers.addAll(budget.headers());
        }
        for (RuleSpec rule : rules) {
            rule.requireSound();
            fields.addAll(rule.fields());
            Stream.of(rule.bucket, rule.members, rule.wider)
                    .filter(Objects::nonNull)
                    .forEach(used::add);
            headers.addAll(rule.window == null ? List.of() : rule.window.headers());
        }
        used.addAll(definition.buckets);
        this.jsonPaths = JsonPaths.of(
                fields.stream().flatMap(field -> Stream.ofNullable(field.path)).toList());
        List<BucketKind> kinds = new ArrayList<>();
        for (BucketSpec bucket : used) {
            if (kinds.stream().noneMatch(kind -> kind.spec().namesAs(bucket))) {
                kinds.add(BucketKind.of(bucket, budgets));
            }
        }
        this.bucketKinds = List.copyOf(kinds);
        this.telltaleHeaders = headers.stream().distinct().toList();
        this.readsSuccesses = rules.stream().anyMatch(RuleSpec::readsSuccesses);
        this.countsEveryCall = budgets.stream().allMatch(BudgetSpec::countsEveryCall);
        this.stateless = new Rulebook(this, null);
    }

    public static PlatformSpec of(Platform platform) {
        return unwrap.apply(platform);
    }

    /** Called once by {@link Platform}, so that it needs no public method that returns an internal type. */
    public static void unwrapWith(Function<Platform, PlatformSpec> function) {
        unwrap = function;
    }

    public String name() {
        return definition.name;
    }

    /** The rules in the order they are tried. */
    public List<RuleSpec> rules() {
        return rules;
    }

    /** At least the rules that look at replies with this status. Nearly every reply is a 200, and few rules are about it. */
    List<RuleSpec> rulesFor(int status) {
        return status == 200 ? rulesOfOk : rules;
    }

    public List<BudgetSpec> budgets() {
        return budgets;
    }

    /** The rule with this id, or an {@link IllegalArgumentException} that lists the ids. */
    public RuleSpec rule(String id) {
        return Names.find("rule of " + name(), id, rules, RuleSpec::id);
    }

    /** The budget with this name, or an {@link IllegalArgumentException} that lists the names. */
    public BudgetSpec budget(String name) {
        return Names.find("budget of " + name(), name, budgets, BudgetSpec::name);
    }

    /** This platform with a rule in place of the one with its id, or else ahead of all others. */
    public PlatformSpec with(RuleSpec rule) {
        TableBuilder copy = definition.copy();
        put(copy.rules, rule, RuleSpec::id);
        if (rule.readsSuccesses() && copy.rules.size() > rules.size()) {
            // Only the built-in rules are known to need no more than a success's first field.
            copy.successOpensWith = null;
        }
        return new PlatformSpec(copy);
    }

    /** This platform with a budget in place of the one with its name, or else as one more. */
    public PlatformSpec with(BudgetSpec budget) {
        TableBuilder copy = definition.copy();
        put(copy.budgets, budget, BudgetSpec::name);
        return new PlatformSpec(copy);
    }

    private static <T> void put(List<T> list, T item, Function<T, String> name) {
        Predicate<T> namesake = known -> Names.same(name.apply(known), name.apply(item));
        if (list.stream().anyMatch(namesake)) {
            list.replaceAll(known -> namesake.test(known) ? item : known);
        } else {
            list.add(0, item);
        }
    }

    public PlatformSpec withoutRule(String id) {
        TableBuilder copy = definition.copy();
        copy.rules.remove(rule(id));
        return new PlatformSpec(copy);
    }

    /** This platform without a budget. Only a refusal then shows that the budget's window is spent. */
    public PlatformSpec withoutBudget(String name) {
        BudgetSpec budget = budget(name);
        TableBuilder copy = definition.copy();
        copy.budgets.remove(budget);
        copy.rules.replaceAll(
                rule -> rule.window != null && rule.window.name().equals(budget.name()) ? rule.status(429) : rule);
        return new PlatformSpec(copy);
    }

    /** Whether the URL belongs to this platform's API. */
    public boolean serves(URI uri) {
        return definition.hosts.stream().anyMatch(host -> host.matches(uri));
    }

    /** The name of a call's route, without its host. */
    String routeName(Address address) {
        return definition.renaming.apply(address, RoutePattern.name(address, definition.routes));
    }

    @Override
    public String toString() {
        return name();
    }
}
