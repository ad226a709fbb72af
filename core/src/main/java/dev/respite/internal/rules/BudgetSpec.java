package dev.respite.internal.rules;

import dev.respite.internal.parse.Times;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An allowance that a guard counts, so as not to send the call that would be refused. By default it is counted for each
 * account and route. Immutable.
 */
public final class BudgetSpec implements Cloneable {
    /** A window's size and length as the platform publishes them. The size is 0 where it publishes none. */
    private record Published(ToLongFunction<String> limitOfBucket, long periodMillis) {}

    private final String name;
    private final Terms.Type type;
    private BucketSpec bucket = BucketSpec.ROUTE;
    private long limit;
    private long period;
    private ZoneId zone = ZoneOffset.UTC;
    private ToIntFunction<Address> cost = address -> 1;
    private boolean weighted = true;
    private boolean statedByUser;
    private boolean aligned;
    private long assumedLimit;
    private List<Published> published = List.of();
    private @Nullable Condition counts;
    private int slots = 1;
    private List<String> headers = List.of();
    private List<String> resetHeaders = List.of();
    private List<ReplyField> fields = List.of();
    private Function<Exchange, List<Reading>> reader = x -> List.of();

    private BudgetSpec(String name, Terms.Type type) {
        this.name = Names.check("budget name", name);
        this.type = type;
    }

    /** At most {@code limit} in any stretch of this length. */
    public static BudgetSpec sliding(String name, long limit, Duration window) {
        BudgetSpec budget = new BudgetSpec(name, Terms.Type.SLIDING).limit(limit);
        budget.period = EndTime.millis("The window of budget '" + budget.name + "'", window);
        return budget;
    }

    /** At most {@code limit} in each calendar day of a zone. */
    public static BudgetSpec daily(String name, long limit, ZoneId zone) {
        return daily(name, zone).limit(limit);
    }

    /** A daily quota that differs between apps, and so holds nothing back until the user states it. */
    public static BudgetSpec daily(String name, ZoneId zone) {
        BudgetSpec budget = new BudgetSpec(name, Terms.Type.DAILY);
        budget.zone = zone;
        return budget;
    }

    /**
     * A window that replies report in headers.
     *
     * @param limit the header with the window's size, if there is one
     */
    public static BudgetSpec reported(String name, @Nullable ReplyField limit, ReplyField remaining, EndTime reset) {
        if (remaining.header.isEmpty()) {
            throw new IllegalArgumentException("Budget '" + name + "' must read what remains from a header");
        }
        List<ReplyField> fields =
                ReplyField.both(limit == null ? List.of(remaining) : List.of(remaining, limit), reset.fields);
        List<String> resets = reset.fields.stream().map(field -> field.header).toList();
        BudgetSpec budget = reported(name, 1, List.of(remaining.header), resets, x -> {
            double size = limit == null ? Double.NaN : limit.number(x);
            boolean relative = reset.origin(x) == EndTime.Origin.REPLY;
            return Reading.window(x, 0, size, remaining.number(x), reset.until(x), relative, Double.NaN);
        });
        budget.fields = fields;
        return budget;
    }

    /** A window with a reader of its own, which looks only at replies with one of the headers, or a 429 with a reset. */
    public static BudgetSpec reported(
            String name,
            int slots,
            List<String> headers,
            List<String> resetHeaders,
            Function<Exchange, List<Reading>> reader) {
        BudgetSpec budget = new BudgetSpec(name, Terms.Type.REPORTED);
        budget.slots = slots;
        budget.headers = headers;
        budget.resetHeaders = resetHeaders;
        budget.reader = reader;
        return budget;
    }

    /** A percentage in a header. */
    public static BudgetSpec usage(String name, String header, Function<Exchange, List<Reading>> reader) {
        BudgetSpec budget = new BudgetSpec(name, Terms.Type.USAGE).perRequest();
        budget.headers = List.of(header);
        budget.reader = reader;
        return budget;
    }

    /** This budget counted for another bucket. Calls outside the bucket do not draw on it. */
    public BudgetSpec per(BucketSpec bucket) {
        BudgetSpec copy = copy();
        copy.bucket = bucket;
        return copy;
    }

    /** This budget with another limit. For a reported window or a percentage, it can only lower the platform's own. */
    public BudgetSpec limit(long limit) {
        if (limit <= 0) {
            throw new IllegalArgumentException("The limit of budget '" + name + "' must be above zero, not " + limit);
        }
        BudgetSpec copy = copy();
        copy.limit = limit;
        return copy;
    }

    /** This reported window, read only from replies that show the condition. */
    public BudgetSpec when(Condition condition) {
        BudgetSpec copy = copy();
        copy.fields = ReplyField.both(fields, condition.fields);
        copy.reader = x -> {
            List<Reading> readings = reader.apply(x);
            return readings.isEmpty() || condition.holds(x) ? readings : List.of();
        };
        return copy;
    }

    public BudgetSpec costing(ToIntFunction<Address> cost) {
        BudgetSpec copy = copy();
        copy.cost = cost;
        return copy;
    }

    /** Counts requests, so {@code Call.cost} does not apply. */
    public BudgetSpec perRequest() {
        BudgetSpec copy = copy();
        copy.weighted = false;
        return copy;
    }

    /** This budget with a limit that the user gave, as opposed to one from the platform's documentation. */
    public BudgetSpec statedByUser() {
        BudgetSpec copy = copy();
        copy.statedByUser = true;
        return copy;
    }

    /** This daily budget with the quota that a new app has. Apps outgrow it, so it holds nothing back. */
    public BudgetSpec assuming(long defaultQuota) {
        BudgetSpec copy = copy();
        copy.assumedLimit = defaultQuota;
        return copy;
    }

    /** This reported window with the published size of its next slot, which holds until a reply says otherwise. */
    public BudgetSpec documented(long size, Duration length) {
        return documented(bucketName -> size, length);
    }

    /** As {@link #documented(long, Duration)}, with a size for each bucket by its full name, or 0. */
    public BudgetSpec documented(ToLongFunction<String> sizeOfBucket, Duration length) {
        BudgetSpec copy = copy();
        copy.published = Stream.concat(published.stream(), Stream.of(new Published(sizeOfBucket, length.toMillis())))
                .toList();
        return copy;
    }

    /** This documented window as one that starts at the multiples of its length since 1970. */
    public BudgetSpec aligned() {
        BudgetSpec copy = copy();
        copy.aligned = true;
        return copy;
    }

    /** This budget where the platform counts only some calls, such as the posts that succeed. */
    public BudgetSpec countingOnly(Condition condition) {
        BudgetSpec copy = copy();
        copy.counts = condition;
        copy.fields = ReplyField.both(fields, condition.fields);
        return copy;
    }

    private BudgetSpec copy() {
        try {
            return (BudgetSpec) super.clone();
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }

    public String name() {
        return name;
    }

    public Terms.Type type() {
        return type;
    }

    /** The stated limit, or 0 if there is none. */
    public long limit() {
        return limit;
    }

    /** What is known of one slot's limit, in whichever bucket. A cap on a percentage is part of its readings instead. */
    Terms terms(int slot) {
        return new Terms(
                slot == 0 ? name : name + '#' + slot,
                type,
                type == Terms.Type.USAGE ? 0 : limit,
                0,
                limit > 0 ? 0 : assumedLimit,
                slot < published.size() ? published.get(slot).periodMillis : period,
                aligned,
                zone);
    }

    /** The user's figure takes the place of a published one. */
    long documentedLimit(int slot, String bucketName) {
        long size = slot < published.size() ? published.get(slot).limitOfBucket.applyAsLong(bucketName) : 0;
        return size > 0 && limit > 0 ? limit : size;
    }

    boolean isStatedByUser() {
        return statedByUser;
    }

    boolean countsEveryCall() {
        return counts == null;
    }

    boolean counts(Exchange x) {
        return counts == null || counts.holds(x);
    }

    public boolean isAppWide() {
        return bucket.appWide;
    }

    /** Whether {@code Call.cost} sets a call's price in this budget. */
    boolean isWeighted() {
        return weighted;
    }

    BucketSpec bucket() {
        return bucket;
    }

    int slots() {
        return slots;
    }

    int cost(Address address) {
        return cost.applyAsInt(address);
    }

    List<ReplyField> fields() {
        return fields;
    }

    List<String> headers() {
        return headers;
    }

    /** As the reply states them. */
    List<Reading> stated(Exchange x) {
        return hasAny(x, headers) || (x.status() == 429 && hasAny(x, resetHeaders)) ? x.once(reader) : List.of();
    }

    private static boolean hasAny(Exchange x, List<String> names) {
        for (String name : names) {
            if (x.header(name) != null) {
                return true;
            }
        }
        return false;
    }

    /** As a guard should count them: {@code Retry-After} replaces a spent window's end, and a percentage is capped. */
    List<Reading> readings(Exchange x) {
        List<Reading> stated = stated(x);
        boolean capped = type == Terms.Type.USAGE && limit > 0;
        if (stated.isEmpty() || (!capped && x.retryAfter() == Times.NONE)) {
            return stated;
        }
        return stated.stream()
                .map(reading -> reading.adjusted(capped ? limit : 0, x.retryAfter()))
                .toList();
    }

    @Override
    public String toString() {
        return name;
    }
}
