package dev.respite.platform;

import dev.respite.internal.rules.PlatformSpec;
import dev.respite.internal.rules.TableBuilder;
import java.net.URI;
import java.util.List;

/**
 * A platform's rules and budgets. {@link Platforms} has the built-in ones; {@link #with(Rule)} adapts one, and
 * {@link #builder} defines a new one. Immutable.
 */
public final class Platform {
    static {
        PlatformSpec.unwrapWith(platform -> platform.spec);
    }

    final PlatformSpec spec;

    Platform(PlatformSpec spec) {
        this.spec = spec;
    }

    /** Starts a platform of your own. It gets the rules for a bare 429, and for 503 and 413 with a time, for free. */
    public static PlatformBuilder builder(String name) {
        return new PlatformBuilder(new TableBuilder(name).mergingRoutes());
    }

    public String name() {
        return spec.name();
    }

    /** The rules in the order they are tried. */
    public List<Rule> rules() {
        return spec.rules().stream().map(Rule::new).toList();
    }

    public List<Budget> budgets() {
        return spec.budgets().stream().map(Budget::new).toList();
    }

    /** The rule with this id, or an {@link IllegalArgumentException} that lists the ids. */
    public Rule rule(String id) {
        return new Rule(spec.rule(id));
    }

    /** The budget with this name, or an {@link IllegalArgumentException} that lists the names. */
    public Budget budget(String name) {
        return new Budget(spec.budget(name));
    }

    /** This platform with a rule in place of the one with its id, or else ahead of all others. */
    public Platform with(Rule rule) {
        return new Platform(spec.with(rule.spec));
    }

    /** This platform with a budget in place of the one with its name, or else as one more. */
    public Platform with(Budget budget) {
        return new Platform(spec.with(budget.spec));
    }

    public Platform withoutRule(String id) {
        return new Platform(spec.withoutRule(id));
    }

    /** This platform without a budget. Only a refusal then shows that the budget's window is spent. */
    public Platform withoutBudget(String name) {
        return new Platform(spec.withoutBudget(name));
    }

    /** Whether the URL belongs to this platform's API. */
    public boolean serves(URI uri) {
        return spec.serves(uri);
    }

    @Override
    public String toString() {
        return spec.toString();
    }
}
