package dev.respite.internal.config;

import static java.util.Objects.requireNonNullElse;

import dev.respite.internal.config.PlatformEntry.Condition;
import dev.respite.internal.config.PlatformEntry.Group;
import dev.respite.internal.config.PlatformEntry.Reach;
import dev.respite.internal.config.PlatformEntry.Target;
import dev.respite.internal.config.PlatformEntry.Time;
import dev.respite.platform.Bucket;
import dev.respite.platform.Field;
import dev.respite.platform.Signal;
import dev.respite.platform.Timing;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the properties that rules, windows and budgets have in common into the parts of the rule model. */
final class RuleParts {
    private static final Pattern WHOLE_NUMBER = Pattern.compile("\\s*-?\\d{1,18}\\s*");

    private RuleParts() {}

    static Optional<Signal> signal(Key key, List<Condition> conditions) {
        return IntStream.range(0, conditions.size())
                .mapToObj(i -> signal(key.index(i), conditions.get(i)))
                .reduce(Signal::and);
    }

    private static Signal signal(Key key, Condition condition) {
        Field field = field(key, condition.header(), condition.json());
        return Stream.of(
                        condition.is().stream().map(value -> is(field, value)).reduce(Signal::or),
                        Optional.ofNullable(condition.contains()).map(field::contains),
                        Optional.ofNullable(condition.above()).map(field::isAbove))
                .flatMap(Optional::stream)
                .reduce(field.isPresent(), Signal::and);
    }

    private static Signal is(Field field, String value) {
        return WHOLE_NUMBER.matcher(value).matches() ? field.is(Long.parseLong(value.strip())) : field.is(value);
    }

    private static Field field(Key key, @Nullable String header, @Nullable String json) {
        if (header != null && json == null) {
            return header(key.dot("header"), header);
        }
        if (json != null && header == null) {
            return key.dot("json").check(() -> Field.json(json));
        }
        throw key.invalid("Give exactly one of header and json");
    }

    static Field header(Key key, String name) {
        return key.check(() -> Field.header(name));
    }

    static Timing timing(Key key, Time time) {
        if (Stream.of(time.header(), time.json(), time.after(), time.midnight())
                        .filter(Objects::nonNull)
                        .count()
                != 1) {
            throw key.invalid("Give exactly one of header, json, after and midnight");
        }
        if (time.header() == null && time.json() == null && (time.unit() != null || time.roundedDown())) {
            throw key.invalid("Only a header or a JSON field takes unit and rounded-down");
        }
        Duration after = time.after();
        if (after != null) {
            return key.dot("after").check(() -> Timing.after(after));
        }
        if (time.midnight() != null) {
            return Timing.midnight(zone(key.dot("midnight"), time.midnight()));
        }
        Field field = field(key, time.header(), time.json());
        Timing timing =
                switch (key.dot("unit").require(time.unit(), "milliseconds, seconds, minutes, hours, epoch or date")) {
                    case MILLISECONDS -> field.in(ChronoUnit.MILLIS);
                    case SECONDS -> field.in(ChronoUnit.SECONDS);
                    case MINUTES -> field.in(ChronoUnit.MINUTES);
                    case HOURS -> field.in(ChronoUnit.HOURS);
                    case EPOCH, DATE -> field.instant();
                };
        return time.roundedDown() ? timing.roundedDown() : timing;
    }

    static ZoneId zone(Key key, String name) {
        try {
            return ZoneId.of(ZoneId.getAvailableZoneIds().stream()
                    .filter(name.strip().replace(' ', '_')::equalsIgnoreCase)
                    .findAny()
                    .orElse(name.strip()));
        } catch (DateTimeException e) {
            throw key.invalid("'" + name + "' is not a time zone. Write it as UTC or America/Los_Angeles");
        }
    }

    /** The bucket that the {@code scope}, {@code group} and {@code target} under a key describe. */
    static Bucket bucket(Key key, @Nullable Reach scope, @Nullable Group group, @Nullable Target target) {
        Bucket whole = bucket(key, scope, group);
        if (target == null) {
            return whole;
        }
        String[] fields = target.fields().toArray(String[]::new);
        return key.dot("target.fields").check(() -> target.login() ? whole.byLogin(fields) : whole.byTarget(fields));
    }

    private static Bucket bucket(Key key, @Nullable Reach scope, @Nullable Group group) {
        if (group == null) {
            return switch (requireNonNullElse(scope, Reach.ROUTE)) {
                case ROUTE -> Bucket.ROUTE;
                case ACCOUNT -> Bucket.EVERYTHING;
                case APP_ROUTE -> Bucket.ROUTE.appWide();
                case APP -> Bucket.EVERYTHING.appWide();
            };
        }
        if (scope == Reach.ROUTE || scope == Reach.APP_ROUTE) {
            throw key.dot("scope").invalid("Valid values with a group: account, app");
        }
        String name = key.dot("group.name").require(group.name(), "the group a name");
        Bucket bucket =
                key.dot("group").check(() -> Bucket.group(name, group.routes().toArray(String[]::new)));
        return scope == Reach.APP ? bucket.appWide() : bucket;
    }
}
