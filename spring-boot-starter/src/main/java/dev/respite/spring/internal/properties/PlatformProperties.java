package dev.respite.spring.internal.properties;

import dev.respite.platform.Kind;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * A platform under {@code respite.platforms}. With the name of a built-in platform, it changes that one.
 *
 * @param base the platform to start from, for a variant that only some apps use
 * @param hosts the URLs of a new platform, such as {@code api.example.com} or {@code *.example.com/api/}
 * @param perHost whether each host of a new platform counts on its own
 * @param routes how a new platform's routes are named, such as {@code /repos/:owner/:repo/**}
 * @param rules rules in the order they are tried, ahead of the built-in ones
 * @param windows windows that replies report in headers, by name
 * @param budgets allowances that the guard counts itself, by name
 */
public record PlatformProperties(
        @Nullable String base,
        @DefaultValue List<String> hosts,
        boolean perHost,
        @DefaultValue List<String> routes,
        @DefaultValue List<RuleEntry> rules,
        @DefaultValue Map<String, WindowEntry> windows,
        @DefaultValue Map<String, BudgetEntry> budgets) {

    public PlatformProperties {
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
            @DefaultValue("true") boolean enabled,
            boolean replace,
            @DefaultValue List<Integer> status,
            @DefaultValue List<Condition> when,
            @DefaultValue List<String> routes,
            @Nullable RuleKind kind,
            @Nullable Reach scope,
            @Nullable Group group,
            @Nullable Time until,
            @Nullable Guess guess,
            @DefaultValue("true") boolean refusal) {}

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
            @DefaultValue List<Condition> when,
            @DefaultValue("wait") Kind kind,
            @Nullable Reach scope,
            @Nullable Group group) {}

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
            @Nullable Group group) {}

    /**
     * A test of one header or JSON field. With no test, it must be present.
     *
     * @param json the field's dotted path
     * @param is numbers or words, one of which it must be
     */
    public record Condition(
            @Nullable String header,
            @Nullable String json,
            @DefaultValue List<String> is,
            @Nullable String contains,
            @Nullable Long above) {}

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
    public record Group(@Nullable String name, @DefaultValue List<String> routes) {}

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
