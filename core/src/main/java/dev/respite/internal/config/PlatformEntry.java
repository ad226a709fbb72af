package dev.respite.internal.config;

import static java.util.Objects.requireNonNullElse;

import dev.respite.platform.Kind;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A platform under {@code respite.platforms}. With the name of a built-in platform, it changes that one.
 * A key that is absent arrives as null, so each constructor fills in its defaults.
 *
 * @param base the platform to start from, for a variant that only some apps use
 * @param hosts the URLs of a new platform, such as {@code api.example.com} or {@code *.example.com/api/}
 * @param perHost whether each host of a new platform counts on its own
 * @param routes how a new platform's routes are named, such as {@code /repos/:owner/:repo/**}
 * @param rules rules in the order they are tried, ahead of the built-in ones
 * @param windows windows that replies report in headers, by name
 * @param budgets allowances that the guard counts itself, by name
 */
public record PlatformEntry(
        @Nullable String base,
        List<String> hosts,
        boolean perHost,
        List<String> routes,
        List<RuleEntry> rules,
        Map<String, WindowEntry> windows,
        Map<String, BudgetEntry> budgets) {

    public PlatformEntry {
        hosts = requireNonNullElse(hosts, List.of());
        routes = requireNonNullElse(routes, List.of());
        rules = requireNonNullElse(rules, List.of());
        windows = Spelling.distinct(windows);
        budgets = Spelling.distinct(budgets);
    }

    /**
     * A new rule, or changes to the one with this id.
     *
     * @param enabled false switches an existing rule off
     * @param replace true keeps nothing of the existing rule but its place
     * @param status the statuses it looks at; 400 to 499 by default
     * @param when conditions that must all hold
     * @param routes the calls it applies to, such as {@code POST /2/tweets}
     * @param guess the wait where the reply gives no usable time
     * @param refusal false if the call may have taken effect, so that it is never sent again
     */
    public record RuleEntry(
            @Nullable String id,
            Boolean enabled,
            boolean replace,
            List<Integer> status,
            List<Condition> when,
            List<String> routes,
            @Nullable RuleKind kind,
            @Nullable Reach scope,
            @Nullable Group group,
            @Nullable Target target,
            @Nullable Time until,
            @Nullable Guess guess,
            Boolean refusal) {
        public RuleEntry {
            enabled = requireNonNullElse(enabled, true);
            status = requireNonNullElse(status, List.of());
            when = requireNonNullElse(when, List.of());
            routes = requireNonNullElse(routes, List.of());
            refusal = requireNonNullElse(refusal, true);
        }
    }

    /**
     * A window that replies report.
     *
     * @param limit the header with the window's size
     * @param remaining the header with what is left
     * @param reset when the window ends
     * @param when conditions for a reply to speak of this window
     */
    public record WindowEntry(
            @Nullable String limit,
            @Nullable String remaining,
            @Nullable Time reset,
            List<Condition> when,
            Kind kind,
            @Nullable Reach scope,
            @Nullable Group group,
            @Nullable Target target) {
        public WindowEntry {
            when = requireNonNullElse(when, List.of());
            kind = requireNonNullElse(kind, Kind.WAIT);
        }
    }

    /**
     * So many calls in a sliding window, or in a day.
     *
     * @param window the length of the sliding window
     * @param midnight the time zone whose midnight starts the day
     */
    public record BudgetEntry(
            @Nullable Long limit,
            @Nullable Duration window,
            @Nullable String midnight,
            @Nullable Reach scope,
            @Nullable Group group,
            @Nullable Target target) {}

    /**
     * A test of one header or JSON field. With no test, it must be present.
     *
     * @param json the field's dotted path
     * @param is numbers or words, one of which it must be
     */
    public record Condition(
            @Nullable String header,
            @Nullable String json,
            List<String> is,
            @Nullable String contains,
            @Nullable Long above) {
        public Condition {
            is = requireNonNullElse(is, List.of());
        }
    }

    /**
     * When a block ends: by a header or JSON field with its unit, after a fixed wait, or at midnight in a zone.
     *
     * @param roundedDown whether the server rounds the time down, so that a second must be added
     */
    public record Time(
            @Nullable String header,
            @Nullable String json,
            @Nullable Unit unit,
            @Nullable Duration after,
            @Nullable String midnight,
            boolean roundedDown) {}

    /** A first wait, which doubles up to the ceiling. */
    public record Guess(@Nullable Duration first, @Nullable Duration ceiling) {}

    /** Routes that share a limit. */
    public record Group(@Nullable String name, List<String> routes) {
        public Group {
            routes = requireNonNullElse(routes, List.of());
        }
    }

    /**
     * Counts each chat, channel or login on its own.
     *
     * @param fields where to find it: {@code :name} in the group's routes, a query parameter, or a field of the body
     * @param login whether it is a login name, which is kept only as a digest
     */
    public record Target(List<String> fields, boolean login) {
        public Target {
            fields = requireNonNullElse(fields, List.of());
        }
    }

    /** What a rule's signal means. */
    public enum RuleKind {
        /** A rate limit: wait, then send again. */
        WAIT,
        /** A block that calling prolongs: never retried. */
        STOP,
        /** A daily, monthly or spending ceiling: a stop that {@code Retry-After} cannot shorten. */
        CAP,
        /** No limit, whatever later rules would say. */
        LOOK_ALIKE
    }

    /** Whose calls share a limit. */
    public enum Reach {
        /** One account's calls to one route. */
        ROUTE,
        /** All of one account's calls. */
        ACCOUNT,
        /** Every account's calls to one route. */
        APP_ROUTE,
        /** All of the app's calls. */
        APP
    }

    /** What a reported time is: a wait in some unit, or an instant. */
    public enum Unit {
        MILLISECONDS,
        SECONDS,
        MINUTES,
        HOURS,
        /** A Unix time in seconds or milliseconds. */
        EPOCH,
        /** An HTTP date or ISO 8601. */
        DATE
    }
}
