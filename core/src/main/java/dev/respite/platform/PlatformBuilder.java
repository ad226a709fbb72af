package dev.respite.platform;

import java.net.URI;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Defines a {@link Platform}. Rules are tried in the order they are added. */
public final class PlatformBuilder {
    final String name;
    final List<Host> hosts = new ArrayList<>();
    final List<Rule> rules = new ArrayList<>();
    final List<Budget> budgets = new ArrayList<>();
    boolean perHost;
    boolean batches;

    @Nullable
    String successOpensWith;

    Predicate<String> ignoredPrefix = segment -> false;
    Function<Address, String> routeNaming = address -> RoutePattern.name(address, List.of());

    PlatformBuilder(String name) {
        this.name = Names.check("platform name", name);
    }

    /**
     * Adds URLs that {@link Platform#serves} recognises: {@code api.example.com}, {@code *.example.com}, or a host and
     * the start of a path, such as {@code example.com/api/}. Any port matches unless one is given.
     */
    public PlatformBuilder hosts(String... hosts) {
        for (String host : hosts) {
            this.hosts.add(Host.parse(host));
        }
        return this;
    }

    /** Counts each host on its own, for a platform of many servers. */
    public PlatformBuilder perHost() {
        perHost = true;
        return this;
    }

    /**
     * Says how to name routes where digits do not give the ids away. In {@code /repos/:owner/{repo}/**}, the segment at
     * {@code :owner} makes no new bucket, the one at {@code {repo}} does, and the rest are left to the usual guess. A
     * segment at {@code {secret}} makes a new bucket under its digest, as do all that remain at {@code {secret...}}.
     */
    public PlatformBuilder routes(String... patterns) {
        List<RoutePattern> all = RoutePattern.all(patterns);
        return routeNaming(address -> RoutePattern.name(address, all));
    }

    public PlatformBuilder rules(Rule... rules) {
        this.rules.addAll(List.of(rules));
        return this;
    }

    public PlatformBuilder budgets(Budget... budgets) {
        this.budgets.addAll(List.of(budgets));
        return this;
    }

    /** Adds a reported window as a budget, and as the rule {@code <platform>.<budget>} for when it is spent. */
    public PlatformBuilder window(Kind kind, Budget window) {
        if (window.type() != Budget.Type.REPORTED) {
            throw new IllegalArgumentException("Budget '" + window + "' is not a reported window");
        }
        return budgets(window).rules(Rule.spent(name + '.' + window.name(), kind, window));
    }

    PlatformBuilder routeNaming(Function<Address, String> naming) {
        routeNaming = naming;
        return this;
    }

    /** Leading segments that make no difference to a limit, such as a version. */
    PlatformBuilder ignoring(String segmentPattern) {
        ignoredPrefix = Pattern.compile(segmentPattern).asMatchPredicate();
        return this;
    }

    /** A success's body is read on only if this is its first field. */
    PlatformBuilder successOpensWith(String field) {
        successOpensWith = field;
        return this;
    }

    /** A POST to the root answers with a list of replies. */
    PlatformBuilder batches() {
        batches = true;
        return this;
    }

    public Platform build() {
        PlatformBuilder complete = copy();
        for (Rule common : Http.commonRules(name)) {
            if (rules.stream().noneMatch(rule -> rule.id.equals(common.id))) {
                complete.rules.add(common);
            }
        }
        requireUnique("rule", rules.stream().map(Rule::id).toList());
        requireUnique("budget", budgets.stream().map(Budget::name).toList());
        return new Platform(complete);
    }

    private void requireUnique(String what, List<String> names) {
        Set<String> seen = new HashSet<>();
        for (String each : names) {
            if (!seen.add(each)) {
                throw new IllegalArgumentException("Platform '" + name + "' has the " + what + " '" + each + "' twice");
            }
        }
    }

    PlatformBuilder copy() {
        PlatformBuilder copy = new PlatformBuilder(name);
        copy.hosts.addAll(hosts);
        copy.rules.addAll(rules);
        copy.budgets.addAll(budgets);
        copy.perHost = perHost;
        copy.batches = batches;
        copy.successOpensWith = successOpensWith;
        copy.ignoredPrefix = ignoredPrefix;
        copy.routeNaming = routeNaming;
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
            return (port == -1 || port == Address.port(uri))
                    && (uri.getRawPath() + '/').startsWith(path)
                    && name.matcher(Address.host(uri)).matches();
        }
    }
}
