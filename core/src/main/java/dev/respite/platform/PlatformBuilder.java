package dev.respite.platform;

import dev.respite.internal.rules.TableBuilder;

/** Defines a {@link Platform}. Rules are tried in the order they are added. */
public final class PlatformBuilder {
    final TableBuilder spec;

    PlatformBuilder(TableBuilder spec) {
        this.spec = spec;
    }

    /**
     * Adds URLs that {@link Platform#serves} recognises: {@code api.example.com}, {@code *.example.com}, or a host and
     * the start of a path, such as {@code example.com/api/}. Any port matches unless one is given.
     */
    public PlatformBuilder hosts(String... hosts) {
        spec.hosts(hosts);
        return this;
    }

    /** Counts each host on its own, for a platform of many servers. */
    public PlatformBuilder perHost() {
        spec.perHost();
        return this;
    }

    /**
     * Says how to name routes where digits do not give the ids away. In {@code /repos/:owner/{repo}/**}, the segment at
     * {@code :owner} makes no new bucket, the one at {@code {repo}} does, and the rest are left to the usual guess. A
     * segment at {@code {secret}} makes a new bucket under its digest, as do all that remain at {@code {secret...}}.
     */
    public PlatformBuilder routes(String... patterns) {
        spec.routes(patterns);
        return this;
    }

    public PlatformBuilder rules(Rule... rules) {
        for (Rule rule : rules) {
            spec.rules(rule.spec);
        }
        return this;
    }

    public PlatformBuilder budgets(Budget... budgets) {
        for (Budget budget : budgets) {
            spec.budgets(budget.spec);
        }
        return this;
    }

    /** Adds a reported window as a budget, and as the rule {@code <platform>.<budget>} for when it is spent. */
    public PlatformBuilder window(Kind kind, Budget window) {
        spec.window(kind, window.spec);
        return this;
    }

    public Platform build() {
        return new Platform(spec.build());
    }
}
