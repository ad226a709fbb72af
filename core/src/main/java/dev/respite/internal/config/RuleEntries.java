package dev.respite.internal.config;

import dev.respite.internal.config.PlatformEntry.Guess;
import dev.respite.internal.config.PlatformEntry.RuleEntry;
import dev.respite.internal.config.PlatformEntry.RuleKind;
import dev.respite.platform.Kind;
import dev.respite.platform.Platform;
import dev.respite.platform.Rule;
import dev.respite.platform.Signal;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Adds, changes and switches off a platform's rules as its {@code rules} property says. */
final class RuleEntries {
    private RuleEntries() {}

    static Platform apply(Platform base, Key rules, List<RuleEntry> entries) {
        Platform platform = base;
        Set<String> seen = new HashSet<>();
        // Backwards, since each new rule goes ahead of all others.
        for (int i = entries.size() - 1; i >= 0; i--) {
            Key key = rules.index(i);
            RuleEntry entry = entries.get(i);
            String id = key.dot("id").require(entry.id(), "an id, such as " + base + ".my-rule");
            if (!seen.add(Spelling.uniform(id))) {
                throw key.dot("id").invalid("The list has the rule '" + id + "' twice");
            }
            platform = entry.enabled()
                    ? platform.with(change(start(base, key, id, entry), key, entry))
                    : platform.withoutRule(
                            key.dot("id").check(() -> base.rule(id)).id());
        }
        return platform;
    }

    private static Rule start(Platform platform, Key key, String id, RuleEntry entry) {
        List<String> ids = platform.rules().stream().map(Rule::id).toList();
        if (entry.replace() || Spelling.find(ids, id).isPresent()) {
            Rule existing = key.dot("id").check(() -> platform.rule(id));
            if (!entry.replace()) {
                return withKind(existing, key.dot("kind"), entry.kind());
            }
        }
        // A misspelt id must not turn into a rule that matches every error.
        String others = ". To change an existing rule, use one of these ids: " + String.join(", ", ids);
        RuleKind kind = key.dot("kind").require(entry.kind(), "a new rule wait, stop, cap or look-alike" + others);
        if (entry.status().isEmpty() && entry.when().isEmpty()) {
            throw key.invalid("A new rule needs status or when" + others);
        }
        return key.dot("id").check(() -> switch (kind) {
            case WAIT -> Rule.of(id, Kind.WAIT);
            case STOP -> Rule.of(id, Kind.STOP);
            case CAP -> Rule.cap(id);
            case LOOK_ALIKE -> Rule.lookAlike(id);
        });
    }

    private static Rule withKind(Rule rule, Key key, @Nullable RuleKind kind) {
        if (kind == RuleKind.CAP || kind == RuleKind.LOOK_ALIKE) {
            throw key.invalid("An existing rule can become wait or stop. For another kind, add 'replace: true'");
        }
        return kind == null ? rule : rule.kind(kind == RuleKind.WAIT ? Kind.WAIT : Kind.STOP);
    }

    private static Rule change(Rule start, Key key, RuleEntry entry) {
        int[] statuses = entry.status().stream().mapToInt(Integer::intValue).toArray();
        Rule rule = statuses.length == 0 ? start : key.dot("status").check(() -> start.status(statuses));
        if (!entry.routes().isEmpty()) {
            rule = rule.when(
                    key.dot("routes").check(() -> Signal.route(entry.routes().toArray(String[]::new))));
        }
        rule = RuleParts.signal(key.dot("when"), entry.when()).map(rule::when).orElse(rule);
        if (entry.scope() != null || entry.group() != null || entry.target() != null) {
            rule = rule.blocks(RuleParts.bucket(key, entry.scope(), entry.group(), entry.target()));
        }
        if (entry.until() != null) {
            rule = rule.until(RuleParts.timing(key.dot("until"), entry.until()));
        }
        if (entry.guess() != null) {
            rule = guessing(rule, key.dot("guess"), entry.guess());
        }
        return entry.refusal() ? rule : rule.notARefusal();
    }

    private static Rule guessing(Rule rule, Key key, Guess guess) {
        Duration first = key.dot("first").require(guess.first(), "the first wait");
        Duration ceiling = key.dot("ceiling").require(guess.ceiling(), "the longest wait");
        return key.check(() -> rule.guessing(first, ceiling));
    }
}
