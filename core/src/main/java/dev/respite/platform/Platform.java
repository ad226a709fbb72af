package dev.respite.platform;

import dev.respite.http.Call;
import dev.respite.http.Reply;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A platform's rules and budgets. {@link Platforms} has the built-in ones; {@link #with(Rule)} adapts one, and
 * {@link #builder} defines a new one. Immutable.
 */
public final class Platform {
    final boolean perHost;
    final Predicate<String> ignoredPrefix;
    final Function<Address, String> routeNaming;
    final Bucket[] buckets;
    final JsonPath jsonPaths;
    final @Nullable String successOpensWith;

    /** The latest placement for each hash of a route. A race only works one out twice. */
    final @Nullable Placement[] placements = new Placement[512];

    private final PlatformBuilder definition;
    private final List<Rule> rules;
    private final List<Budget> budgets;
    private final @Nullable Rows[] rulesByStatus = new Rows[1001];
    private final String[] wakingHeaders;
    private final boolean readsSuccesses;

    @SuppressWarnings("UnnecessaryLambda") // A call remembers its route by the identity of this function.
    private final Function<Call, Route> routing = call -> new Route(this, call);

    Platform(PlatformBuilder definition) {
        this.definition = definition;
        this.perHost = definition.perHost;
        this.ignoredPrefix = definition.ignoredPrefix;
        this.routeNaming = definition.routeNaming;
        this.successOpensWith = definition.successOpensWith;
        this.rules = List.copyOf(definition.rules);
        this.budgets = List.copyOf(definition.budgets);
        List<String> headers = new ArrayList<>();
        List<Bucket> used = new ArrayList<>(List.of(Bucket.EVERYTHING, Bucket.ROUTE));
        List<Field> fields = new ArrayList<>();
        for (Rule rule : rules) {
            rule.requireSound();
            fields.addAll(rule.fields());
            Stream.of(rule.bucket, rule.members).filter(Objects::nonNull).forEach(used::add);
            headers.addAll(rule.window == null ? List.of() : rule.window.headers());
        }
        for (Budget budget : budgets) {
            used.add(budget.bucket());
            fields.addAll(budget.fields());
            headers.addAll(budget.headers());
        }
        this.jsonPaths = JsonPath.treeOf(fields);
        // A bucket and its app-wide twin share one naming function.
        Set<Object> namings = new HashSet<>();
        this.buckets =
                used.stream().filter(bucket -> namings.add(bucket.naming)).toArray(Bucket[]::new);
        this.wakingHeaders = headers.stream().distinct().toArray(String[]::new);
        this.readsSuccesses = rules.stream().anyMatch(Rule::readsSuccesses);
    }

    /** Starts a platform of your own. It gets the rules for a bare 429, and for 503 and 413 with a time, for free. */
    public static PlatformBuilder builder(String name) {
        return new PlatformBuilder(name);
    }

    public String name() {
        return definition.name;
    }

    /** The rules in the order they are tried. */
    public List<Rule> rules() {
        return rules;
    }

    public List<Budget> budgets() {
        return budgets;
    }

    /** The rule with this id, or an {@link IllegalArgumentException} that lists the ids. */
    public Rule rule(String id) {
        return Names.find("rule of " + name(), id, rules, Rule::id);
    }

    /** The budget with this name, or an {@link IllegalArgumentException} that lists the names. */
    public Budget budget(String name) {
        return Names.find("budget of " + name(), name, budgets, Budget::name);
    }

    /** This platform with a rule in place of the one with its id, or else ahead of all others. */
    public Platform with(Rule rule) {
        PlatformBuilder copy = definition.copy();
        put(copy.rules, rule, Rule::id);
        if (rule.readsSuccesses() && copy.rules.size() > rules.size()) {
            // Only the built-in rules are known to need no more than a success's first field.
            copy.successOpensWith = null;
        }
        return new Platform(copy);
    }

    /** This platform with a budget in place of the one with its name, or else as one more. */
    public Platform with(Budget budget) {
        PlatformBuilder copy = definition.copy();
        put(copy.budgets, budget, Budget::name);
        return new Platform(copy);
    }

    private static <T> void put(List<T> list, T item, Function<T, String> name) {
        Predicate<T> namesake = known -> Names.same(name.apply(known), name.apply(item));
        if (list.stream().anyMatch(namesake)) {
            list.replaceAll(known -> namesake.test(known) ? item : known);
        } else {
            list.add(0, item);
        }
    }

    public Platform withoutRule(String id) {
        PlatformBuilder copy = definition.copy();
        copy.rules.remove(rule(id));
        return new Platform(copy);
    }

    /** This platform without a budget. Only a refusal then shows that the budget's window is spent. */
    public Platform withoutBudget(String name) {
        Budget budget = budget(name);
        PlatformBuilder copy = definition.copy();
        copy.budgets.remove(budget);
        copy.rules.replaceAll(
                rule -> rule.window != null && rule.window.name().equals(budget.name()) ? rule.status(429) : rule);
        return new Platform(copy);
    }

    /** Whether the URL belongs to this platform's API. */
    public boolean serves(URI uri) {
        return definition.hosts.stream().anyMatch(host -> host.matches(uri));
    }

    /** Reads a reply. No reply, however malformed, makes it throw. */
    public Verdict read(Call call, Reply reply, Instant now) {
        return isQuiet(reply) ? Verdict.NONE : Judge.judge(new Exchange(this, call, reply, now.toEpochMilli()));
    }

    /** Whether the reply is a success that no rule or budget would look at. */
    public boolean isQuiet(Reply reply) {
        if (reply.status() >= 300 || readsSuccesses) {
            return false;
        }
        Map<String, String> headers = reply.headers();
        for (int i = 0; i < wakingHeaders.length; i++) {
            if (headers.containsKey(wakingHeaders[i])) {
                return false;
            }
        }
        return true;
    }

    /** The most bytes of body that {@link #read} may ask for. A client that cannot block fetches these ahead. */
    public int bodyLimit(Call call, int status) {
        if (status < 400 && !readsSuccesses) {
            return 0;
        }
        return status < 300 && definition.batches && MetaBatch.isBatch(route(call).address)
                ? MetaBatch.LIMIT
                : Json.LIMIT;
    }

    /** Whether the start of a body already shows that {@link #read} will ask for no more of it. */
    public boolean hasSeenEnough(Call call, int status, Reply.Body start) {
        return status < 400
                && successOpensWith != null
                && bodyLimit(call, status) == Json.LIMIT
                && Json.opensOtherwise(start, successOpensWith);
    }

    public Route route(Call call) {
        return call.derive(routing);
    }

    /** The counts that the whole app shares under a fixed name, such as YouTube's units. */
    public List<Scope> appCounters() {
        return perHost
                ? List.of()
                : budgets.stream()
                        .flatMap(budget -> budget.appCounter().stream())
                        .toList();
    }

    @SuppressWarnings("ReferenceEquality")
    int indexOf(Bucket bucket) {
        int index = 0;
        while (buckets[index].naming != bucket.naming) {
            index++;
        }
        return index;
    }

    /** A race only works them out twice. */
    Rows rulesFor(int status) {
        int index = status >= 0 && status < 1000 ? status : 1000;
        Rows found = rulesByStatus[index];
        if (found == null) {
            rulesByStatus[index] = found = new Rows(rules.stream()
                    .filter(rule -> rule.status.test(index) && !rule.has(Rule.Trait.ONLY_RENEWS))
                    .toList());
        }
        return found;
    }

    List<Reply> items(Exchange x) {
        boolean batch = definition.batches && x.status() < 300 && MetaBatch.isBatch(x.route().address);
        return batch ? MetaBatch.items(x.reply) : List.of();
    }

    @Override
    public String toString() {
        return name();
    }
}
