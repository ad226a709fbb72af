package dev.respite.limit;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.respite.platform.Basis;
import dev.respite.platform.Kind;
import dev.respite.platform.Scope;
import java.io.Serializable;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Why a call may not go now, and when it may. It can be stored with a job: by Java serialization, by a Jackson mapper
 * with no modules or settings, or as {@link #toMap()}.
 *
 * @param until the first instant at which the call may go
 * @param retryAt when to come back: {@code until} plus this caller's share of a spread, so that callers do not return
 *     as one. The spread is half a second for each minute of the wait, and at most a minute.
 * @param rule the id of the rule that started the block, or {@code budget.<name>} for a spent budget
 * @param basis whether {@code until} was stated, comes from a calendar, or is a guess
 */
public record Block(Kind kind, Instant until, Instant retryAt, Scope scope, String rule, Basis basis)
        implements Serializable {
    private static final long MAX_SPREAD = 60_000;

    /** A block as one caller meets it, from times in epoch milliseconds. */
    public static Block of(Kind kind, long until, Scope scope, String rule, Basis basis, long now) {
        // Under one percent, so that spreading costs a queue no time to speak of.
        long spread = Math.max(0, Math.min((until - now) / 120, MAX_SPREAD));
        long share = (long) (spread * ThreadLocalRandom.current().nextFloat());
        return new Block(kind, Instant.ofEpochMilli(until), Instant.ofEpochMilli(until + share), scope, rule, basis);
    }

    /** This block as text in nested maps, which is also its JSON. The times are in ISO 8601. */
    @JsonValue
    public Map<String, Object> toMap() {
        Map<String, String> owner = new LinkedHashMap<>();
        if (scope.account() != null) {
            owner.put("account", scope.account());
        }
        owner.put("bucket", scope.bucket());
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("kind", kind.name());
        fields.put("until", until.toString());
        fields.put("retryAt", retryAt.toString());
        fields.put("scope", owner);
        fields.put("rule", rule);
        fields.put("basis", basis.name());
        return fields;
    }

    /** The block that gave this {@link #toMap() map}. Other entries are ignored. */
    @JsonCreator
    public static Block fromMap(Map<String, ?> map) {
        if (!(map.get("scope") instanceof Map<?, ?> owner)) {
            throw new IllegalArgumentException("A stored block has no scope");
        }
        return new Block(
                Kind.valueOf(text(map, "kind")),
                Instant.parse(text(map, "until")),
                Instant.parse(text(map, "retryAt")),
                new Scope(owner.get("account") == null ? null : text(owner, "account"), text(owner, "bucket")),
                text(map, "rule"),
                Basis.valueOf(text(map, "basis")));
    }

    private static String text(Map<?, ?> map, String name) {
        if (!(map.get(name) instanceof String text)) {
            throw new IllegalArgumentException("A stored block needs text for " + name);
        }
        return text;
    }

    @Override
    public String toString() {
        return kind + " for " + scope + " until " + until + " (" + rule + (basis == Basis.GUESS ? ", a guess)" : ")");
    }
}
