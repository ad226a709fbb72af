package dev.respite.internal.rules;

import dev.respite.internal.parse.Uris;
import dev.respite.platform.Kind;
import dev.respite.platform.Scope;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Puts a platform's table together. Rules are tried in the order they are added. */
public final class TableBuilder {
    final String name;
    final List<Host> hosts = new ArrayList<>();
    final List<RuleSpec> rules = new ArrayList<>();
    final List<BudgetSpec> budgets = new ArrayList<>();
    boolean perHost;
    boolean mergesRoutes;
    Batching batching = Batching.NONE;
    Consumer<Exchange> learner = x -> {};
    List<RoutePattern> routes = List.of();
    String mainBucket = Scope.EVERYTHING;
    final List<BucketSpec> buckets = new ArrayList<>();

    @Nullable
    String successOpensWith;

    Predicate<Address> harmless = address -> false;
    Predicate<String> ignoredPrefix = segment -> false;
    BiFunction<Address, String, String> renaming = (address, route) -> route;

    public TableBuilder(String name) {
        this.name = Names.check("platform name", name);
    }

    public TableBuilder hosts(String... hosts) {
        for (String host : hosts) {
            this.hosts.add(Host.parse(host));
        }
        return this;
    }

    /** Counts each host on its own, for a platform of many servers. */
    public TableBuilder perHost() {
        perHost = true;
        return this;
    }

    /** {@linkplain RoutePattern Patterns} that name the routes in which digits do not give the ids away. */
    public TableBuilder routes(String... patterns) {
        routes = RoutePattern.all(patterns);
        return this;
    }

    /** For a platform whose paths may hold names that no pattern knows. See {@link RouteMerger}. */
    public TableBuilder mergingRoutes() {
        mergesRoutes = true;
        return this;
    }

    /** Requests that change nothing although their method is a write's, so that a lambda may repeat them. */
    public TableBuilder harmless(Predicate<Address> harmless) {
        this.harmless = harmless;
        return this;
    }

    public TableBuilder rules(RuleSpec... rules) {
        this.rules.addAll(List.of(rules));
        return this;
    }

    public TableBuilder budgets(BudgetSpec... budgets) {
        this.budgets.addAll(List.of(budgets));
        return this;
    }

    /** Adds a reported window as a budget, and as the rule {@code <platform>.<budget>} for when it is spent. */
    public TableBuilder window(Kind kind, BudgetSpec window) {
        if (window.type() != Terms.Type.REPORTED) {
            throw new IllegalArgumentException("Budget '" + window + "' is not a reported window");
        }
        return budgets(window).rules(RuleSpec.spent(name + '.' + window.name(), kind, window));
    }

    /** Changes the name that the patterns give a call's route. It must leave a name that it has given as it is. */
    public TableBuilder renamingRoutes(BiFunction<Address, String, String> renaming) {
        this.renaming = renaming;
        return this;
    }

    /** Buckets that calls are in although no rule or budget names them. */
    public TableBuilder buckets(BucketSpec... buckets) {
        this.buckets.addAll(List.of(buckets));
        return this;
    }

    /** The bucket that most people mean by "the app", on a platform where no limit stops every call. */
    public TableBuilder mainBucket(String name) {
        mainBucket = name;
        return this;
    }

    /** Looks at each reply before the rules do, to {@linkplain Exchange#learn learn} from it. */
    public TableBuilder learning(Consumer<Exchange> learner) {
        this.learner = learner;
        return this;
    }

    /** Leading segments that make no difference to a limit, such as a version. */
    public TableBuilder ignoring(String segmentPattern) {
        ignoredPrefix = Pattern.compile(segmentPattern).asMatchPredicate();
        return this;
    }

    /** A success's body is read on only if this is its first field. */
    public TableBuilder successOpensWith(String field) {
        successOpensWith = field;
        return this;
    }

    public TableBuilder batching(Batching batching) {
        this.batching = batching;
        return this;
    }

    public PlatformSpec build() {
        TableBuilder complete = copy();
        for (RuleSpec common : CommonRules.of(name)) {
            if (rules.stream().noneMatch(rule -> rule.id.equals(common.id))) {
                complete.rules.add(common);
            }
        }
        requireUnique("rule", rules.stream().map(RuleSpec::id).toList());
        requireUnique("budget", budgets.stream().map(BudgetSpec::name).toList());
        return new PlatformSpec(complete);
    }

    private void requireUnique(String what, List<String> names) {
        Set<String> seen = new HashSet<>();
        for (String each : names) {
            if (!seen.add(each)) {
                throw new IllegalArgumentException("Platform '" + name + "' has the " + what + " '" + each + "' twice");
            }
        }
    }

    TableBuilder copy() {
        TableBuilder copy = new TableBuilder(name);
        copy.hosts.addAll(hosts);
        copy.rules.addAll(rules);
        copy.budgets.addAll(budgets);
        copy.perHost = perHost;
        copy.buckets.addAll(buckets);
        copy.mergesRoutes = mergesRoutes;
        copy.batching = batching;
        copy.learner = learner;
        copy.routes = routes;
        copy.mainBucket = mainBucket;
        copy.successOpensWith = successOpensWith;
        copy.ignoredPrefix = ignoredPrefix;
        copy.harmless = harmless;
        copy.renaming = renaming;
        return copy;
    }

    record Host(Pattern name, int port, String path) {
        private static final Pattern SYNTAX =
                Pattern.compile("(?i)(?:https?://)?([a-z0-9_.*-]+)(?::(\\d{1,5}))?(/\\S*)?");

        static Host parse(String text) {
            Matcher host = SYNTAX.matcher(text.strip());
            if (!host.matches()) {
                throw new IllegalArgumentException(
                        "'" + text + "' is not a host. Write it as api.example.com, *.example.com or example.com/api/");
            }
            String glob = host.group(1).toLowerCase(Locale.ROOT);
            return new Host(
                    Pattern.compile(glob.replace(".", "\\.").replace("*", ".+")),
                    host.group(2) == null ? -1 : Integer.parseInt(host.group(2)),
                    host.group(3) == null ? "" : host.group(3));
        }

        boolean matches(URI uri) {
            return (port == -1 || port == Uris.port(uri))
                    && (uri.getRawPath() + '/').startsWith(path)
                    && name.matcher(Uris.host(uri)).matches();
        }
    }
}
