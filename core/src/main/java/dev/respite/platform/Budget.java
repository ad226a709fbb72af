package dev.respite.platform;

import dev.respite.http.Times;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * An allowance that a guard counts, so as not to send the call that would be refused. By default it is counted for each
 * account and route. Immutable.
 */
public final class Budget implements Cloneable {
    /** How a budget is counted. */
    public enum Type {
        /** So many in any stretch of time. */
        SLIDING,
        /** So many from one midnight to the next. */
        DAILY,
        /** A window whose size, remainder and end the replies report. */
        REPORTED,
        /** A percentage that the replies report, with no time. */
        USAGE
    }

    private final String name;
    private final Type type;
    private Bucket bucket = Bucket.ROUTE;
    private long limit;
    private long period;
    private Calendar calendar = new Calendar(ZoneOffset.UTC);
    private ToIntFunction<Address> cost = address -> 1;
    private boolean weighted = true;
    private boolean alwaysCounted;
    private int slots = 1;
    private String[] headers = {};
    private String[] resetHeaders = {};
    private List<Field> fields = List.of();
    private Function<Exchange, List<Reading>> reader = x -> List.of();

    private Budget(String name, Type type) {
        this.name = Names.check("budget name", name);
        this.type = type;
    }

    /** At most {@code limit} in any stretch of this length. */
    public static Budget sliding(String name, long limit, Duration window) {
        Budget budget = new Budget(name, Type.SLIDING).limit(limit);
        budget.period = Timing.millis("The window of budget '" + budget.name + "'", window);
        return budget;
    }

    /** At most {@code limit} in each calendar day of a zone. */
    public static Budget daily(String name, long limit, ZoneId zone) {
        return daily(name, zone).limit(limit);
    }

    /** A daily quota that differs between apps, and so holds nothing back until the user states it. */
    static Budget daily(String name, ZoneId zone) {
        Budget budget = new Budget(name, Type.DAILY);
        budget.calendar = new Calendar(zone);
        return budget;
    }

    /**
     * A window that replies report in headers.
     *
     * @param limit the header with the window's size, if there is one
     */
    public static Budget reported(String name, @Nullable Field limit, Field remaining, Timing reset) {
        if (remaining.header.isEmpty()) {
            throw new IllegalArgumentException("Budget '" + name + "' must read what remains from a header");
        }
        List<Field> fields = Field.both(limit == null ? List.of(remaining) : List.of(remaining, limit), reset.fields);
        List<String> resets = reset.fields.stream().map(field -> field.header).toList();
        Budget budget = reported(name, 1, List.of(remaining.header), resets, x -> {
            double size = limit == null ? Double.NaN : limit.number(x);
            boolean relative = reset.origin(x) == Timing.Origin.REPLY;
            return reading(x, 0, size, remaining.number(x), reset.until(x), relative, Double.NaN);
        });
        budget.fields = fields;
        return budget;
    }

    /** A window with a reader of its own, which looks only at replies with one of the headers, or a 429 with a reset. */
    static Budget reported(
            String name,
            int slots,
            List<String> headers,
            List<String> resetHeaders,
            Function<Exchange, List<Reading>> reader) {
        Budget budget = new Budget(name, Type.REPORTED);
        budget.slots = slots;
        budget.headers = headers.toArray(String[]::new);
        budget.resetHeaders = resetHeaders.toArray(String[]::new);
        budget.reader = reader;
        return budget;
    }

    /** Zero or one readings, from numbers that are NaN where the reply has none. */
    static List<Reading> reading(
            Exchange x,
            int slot,
            double limit,
            double remaining,
            long resetAt,
            boolean relative,
            double windowSeconds) {
        // On a 429, a reset counts unless a remainder contradicts it.
        if (Double.isNaN(remaining) && (x.status() != 429 || resetAt == Times.NONE)) {
            return List.of();
        }
        long period = windowSeconds * 1000 <= Times.HORIZON ? (long) (windowSeconds * 1000) : 0;
        return List.of(new Reading(slot, (long) limit, (long) remaining, resetAt, relative || x.skew() != 0, period));
    }

    /** A percentage in a header. */
    static Budget usage(String name, String header, Function<Exchange, List<Reading>> reader) {
        Budget budget = new Budget(name, Type.USAGE).perRequest();
        budget.headers = new String[] {header};
        budget.reader = reader;
        return budget;
    }

    /** Zero or one readings, from a percentage of a rolling window that is NaN where the reply has none. */
    static List<Reading> percent(double used, Duration window) {
        return used >= 0
                ? List.of(new Reading(0, 100, 100 - (long) Math.min(used, 1000), 0, false, window.toMillis()))
                : List.of();
    }

    /** This budget counted for another bucket. Calls outside the bucket do not draw on it. */
    public Budget per(Bucket bucket) {
        Budget copy = copy();
        copy.bucket = bucket;
        return copy;
    }

    /** This budget with another limit. For a reported window or a percentage, it can only lower the platform's own. */
    public Budget limit(long limit) {
        if (limit <= 0) {
            throw new IllegalArgumentException("The limit of budget '" + name + "' must be above zero, not " + limit);
        }
        Budget copy = copy();
        copy.limit = limit;
        return copy;
    }

    /** This reported window, read only from replies that show the signal. */
    public Budget when(Signal signal) {
        Budget copy = copy();
        copy.fields = Field.both(fields, signal.fields);
        copy.reader = x -> {
            List<Reading> readings = reader.apply(x);
            return readings.isEmpty() || signal.holds(x) ? readings : List.of();
        };
        return copy;
    }

    Budget costing(ToIntFunction<Address> cost) {
        Budget copy = copy();
        copy.cost = cost;
        return copy;
    }

    /** Counts requests, so {@code Call.cost} does not apply. */
    Budget perRequest() {
        Budget copy = copy();
        copy.weighted = false;
        return copy;
    }

    Budget alwaysCounted() {
        Budget copy = copy();
        copy.alwaysCounted = true;
        return copy;
    }

    private Budget copy() {
        try {
            return (Budget) super.clone();
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }

    public String name() {
        return name;
    }

    public Type type() {
        return type;
    }

    /** The stated limit, or 0 if there is none. */
    public long limit() {
        return limit;
    }

    /** The length of a sliding window, in milliseconds. */
    public long periodMillis() {
        return period;
    }

    public boolean isAppWide() {
        return bucket.appWide;
    }

    /** Whether {@code Call.cost} sets a call's price in this budget. */
    public boolean isWeighted() {
        return weighted;
    }

    /** Whether replies bring its count into being. */
    public boolean isLearned() {
        return type == Type.REPORTED || type == Type.USAGE;
    }

    /** Whether every call in its bucket is counted, from the first. */
    public boolean isCounted() {
        return !isLearned() && (limit > 0 || alwaysCounted);
    }

    /** The end of the day that holds an instant, both in epoch milliseconds. */
    public long endOfDay(long now) {
        return calendar.nextMidnight(now);
    }

    Optional<Scope> appCounter() {
        String group = isCounted() && isAppWide() ? bucket.fixedName : null;
        return group == null ? Optional.empty() : Optional.of(new Scope(null, counter(0, group)));
    }

    Bucket bucket() {
        return bucket;
    }

    int slots() {
        return slots;
    }

    int cost(Address address) {
        return cost.applyAsInt(address);
    }

    List<Field> fields() {
        return fields;
    }

    List<String> headers() {
        return List.of(headers);
    }

    String counter(int slot, String bucketName) {
        return slot == 0 ? name + ' ' + bucketName : name + '#' + slot + ' ' + bucketName;
    }

    /** As the reply states them. */
    List<Reading> stated(Exchange x) {
        return hasAny(x, headers) || (x.status() == 429 && hasAny(x, resetHeaders)) ? x.once(reader) : List.of();
    }

    private static boolean hasAny(Exchange x, String[] names) {
        for (String name : names) {
            if (x.header(name) != null) {
                return true;
            }
        }
        return false;
    }

    /** As a guard should count them: {@code Retry-After} replaces a spent window's end, and a stated limit applies. */
    List<Reading> readings(Exchange x) {
        List<Reading> stated = stated(x);
        if (stated.isEmpty() || (limit == 0 && x.retryAfter() == Times.NONE)) {
            return stated;
        }
        List<Reading> adjusted = new ArrayList<>();
        for (Reading r : stated) {
            boolean replaced = r.remaining() == 0 && x.retryAfter() != Times.NONE;
            long cut = limit == 0 ? 0 : Math.max(0, r.limit() - limit);
            long resetAt = replaced ? x.retryAfter() : r.resetAt();
            adjusted.add(new Reading(
                    r.slot(), r.limit() - cut, r.remaining() - cut, resetAt, replaced || r.relative(), r.period()));
        }
        return adjusted;
    }

    @Override
    public String toString() {
        return name;
    }
}
