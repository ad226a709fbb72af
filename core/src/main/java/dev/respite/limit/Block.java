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

/**
 * Why a call may not go now, and when it may. It can be stored with a job: by Java serialization, by a Jackson mapper
 * with no modules or settings, or as {@link #toMap()}.
 *
 * @param until the first instant at which the call may go
 * @param retryAt when to come back. For a call with a job, that job's own turn. For any other, a moment after {@code
 *     until} that keeps the order in which calls were held.
 * @param rule the id of the rule that started the block, or {@code budget.<name>} for a spent budget
 * @param basis whether {@code until} was stated, comes from a calendar, or is a guess
 */
public record Block(Kind kind, Instant until, Instant retryAt, Scope scope, String rule, Basis basis)
        implements Serializable {
    /** This block as text in nested maps, which is also its JSON. The times are in ISO 8601. */
    @JsonValue
    public Map<String, Object> toMap() {
        Map<String, String> owner = new LinkedHashMap<>();
        if (scope.account() != null) {
            owner.put("account", scope.account());
        }
        if (scope.tenant() != null) {
            owner.put("tenant", scope.tenant());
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
                new Scope(
                        owner.get("account") == null ? null : text(owner, "account"),
                        text(owner, "bucket"),
                        owner.get("tenant") == null ? null : text(owner, "tenant")),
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
        return kind + " for " + scope + " until " + until + " (" + rule + (basis == Basis.GUESS ? ", a guess)" : ")")
                + (retryAt.equals(until) ? "" : "; come back at " + retryAt);
    }
}
