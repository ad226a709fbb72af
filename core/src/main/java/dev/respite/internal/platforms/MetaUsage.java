package dev.respite.internal.platforms;

import dev.respite.internal.parse.Json;
import dev.respite.internal.parse.Times;
import dev.respite.internal.rules.Exchange;
import dev.respite.internal.rules.Reading;
import dev.respite.internal.rules.RuleSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Meta's usage headers, which hold JSON. A header that breaks off keeps what came before the break. */
final class MetaUsage {
    static final String USE_CASES = "x-business-use-case-usage";

    private static final Function<Exchange, List<Entry>> ENTRIES = MetaUsage::entries;
    private static final Function<Exchange, Entry> REFUSED = MetaUsage::refusedEntry;
    private static final Entry UNLISTED = new Entry("", "", 0, Times.NONE);
    private static final int MAX_ENTRIES = 256;
    private static final Map<Integer, String> TYPE_BY_CODE = Map.of(
            80000, "ads_insights",
            80001, "pages",
            80002, "instagram",
            80003, "custom_audience",
            80004, "ads_management",
            80005, "leadgen",
            80006, "messenger");

    private static final List<String> AD_TYPES = List.of("ads_insights", "ads_management", "custom_audience");

    /** These roll over 24 hours, and the others over one. */
    private static final List<String> DAILY_TYPES = List.of("pages", "instagram", "leadgen", "messenger");

    /** One use case of one object; {@code until} is {@link Times#NONE} for an estimate of 0, which means unknown. */
    private record Entry(String id, String type, double percent, long until) {}

    private MetaUsage() {}

    /** The largest number in a flat header, or NaN. */
    static double largest(Exchange x, String header) {
        return largest(x, header, name -> true);
    }

    static double number(Exchange x, String header, String field) {
        return largest(x, header, field::equals);
    }

    private static double largest(Exchange x, String header, Predicate<String> counts) {
        String text = x.header(header);
        if (text == null) {
            return Double.NaN;
        }
        double largest = -1;
        try (JsonParser parser = Json.parser(text)) {
            do {
                JsonToken token = parser.nextToken();
                if (token != null && token.isScalarValue() && counts.test(String.valueOf(parser.currentName()))) {
                    largest = Math.max(largest, parser.getValueAsDouble(-1));
                }
            } while (!parser.streamReadContext().inRoot());
        } catch (JacksonException _) {
            // Keep what was read.
        }
        return largest >= 0 ? largest : Double.NaN;
    }

    /** Streams the header, because Meta's own sample repeats an id and a map would lose one of the two. */
    private static List<Entry> entries(Exchange x) {
        String text = x.header(USE_CASES);
        if (text == null) {
            return List.of();
        }
        List<Entry> entries = new ArrayList<>();
        try (JsonParser parser = Json.parser(text)) {
            parser.nextToken();
            for (String key = parser.nextName(); key != null; key = parser.nextName()) {
                String id = MetaObjects.id(key);
                if (parser.nextToken() != JsonToken.START_ARRAY || id == null) {
                    parser.skipChildren();
                    continue;
                }
                while (parser.nextToken() == JsonToken.START_OBJECT && entries.size() < MAX_ENTRIES) {
                    entries.add(entry(id, parser, x.now()));
                }
            }
        } catch (JacksonException _) {
            // Keep what was read.
        }
        return List.copyOf(entries);
    }

    private static Entry entry(String id, JsonParser parser, long now) {
        String type = "";
        double percent = 0;
        long until = Times.NONE;
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
            parser.nextToken();
            switch (name) {
                case "type" -> type = parser.getValueAsString("");
                case "call_count", "total_cputime", "total_time" ->
                    percent = Math.max(percent, parser.getValueAsDouble());
                case "estimated_time_to_regain_access" -> until = Times.after(parser.getValueAsDouble() * 60_000, now);
                default -> {}
            }
            parser.skipChildren();
        }
        return new Entry(id, type, percent, until);
    }

    /** The ad account that the header counts the call for, if it names exactly one. */
    static @Nullable String adAccount(Exchange x) {
        String id = null;
        for (Entry entry : x.once(ENTRIES)) {
            if (!AD_TYPES.contains(entry.type) || (id != null && !id.equals(entry.id))) {
                return null;
            }
            id = entry.id;
        }
        return id;
    }

    /** The product that the header's only use case belongs to, where that is Instagram or WhatsApp. */
    static @Nullable String product(Exchange x) {
        List<Entry> entries = x.once(ENTRIES);
        String type = entries.size() == 1 ? entries.get(0).type : "";
        return type.startsWith("whatsapp") ? "whatsapp" : type.equals("instagram") ? type : null;
    }

    /** Every use case with a wait, which a success can carry too. */
    static List<RuleSpec.Found> spentUseCases(Exchange x) {
        List<RuleSpec.Found> found = new ArrayList<>();
        for (Entry entry : x.once(ENTRIES)) {
            String bucket = entry.until == Times.NONE ? null : MetaObjects.bucket(entry.id, entry.type);
            if (bucket != null) {
                found.add(new RuleSpec.Found(bucket, entry.until));
                // The header names by its id the one object that the path calls "me".
                if (x.once(ENTRIES).size() == 1 && x.address().segment(0).equals("me")) {
                    found.add(new RuleSpec.Found("me" + bucket.substring(entry.id.length()), entry.until));
                }
            }
        }
        return found;
    }

    /** The usage of this call's own use case. */
    static List<Reading> useCase(Exchange x) {
        String useCase = MetaObjects.useCase(x.address());
        List<Entry> entries = aboutCall(x, x.once(ENTRIES));
        boolean listed = false;
        for (Entry entry : entries) {
            listed |= entry.type.equals(useCase);
        }
        List<Reading> readings = new ArrayList<>();
        for (Entry entry : entries) {
            // Where the path names no use case, one among others that is only a part of the object may not measure it.
            boolean wholeObject = entries.size() == 1 || entry.id.equals(MetaObjects.bucket(entry.id, entry.type));
            if (listed ? entry.type.equals(useCase) : wholeObject && !useCase.startsWith("ads_")) {
                readings.addAll(
                        Reading.percent(entry.percent, Duration.ofHours(DAILY_TYPES.contains(entry.type) ? 24 : 1)));
            }
        }
        return readings;
    }

    static long refusedUntil(Exchange x) {
        return x.once(REFUSED).until;
    }

    /** The bucket that an 800xx code blocks, or null to block the route if the path does not show that use case. */
    static @Nullable String refusedBucket(Exchange x) {
        if (MetaBatch.isBatch(x.address())) {
            Entry entry = x.once(REFUSED);
            return entry.id.isEmpty() ? null : MetaObjects.bucket(entry.id, entry.type);
        }
        String bucket = MetaObjects.bucket(x.route().nameOf(MetaObjects.OBJECT), refusedType(x));
        return bucket != null && x.route().buckets().contains(bucket) ? bucket : null;
    }

    /** Of the entries for the refused use case, the one with the longest wait; or one with no id. */
    private static Entry refusedEntry(Exchange x) {
        String type = refusedType(x);
        Entry longest = UNLISTED;
        for (Entry entry : aboutCall(x, preferring(x.once(ENTRIES), each -> each.type.equals(type)))) {
            longest = longest.id.isEmpty() || entry.until > longest.until ? entry : longest;
        }
        return longest;
    }

    private static String refusedType(Exchange x) {
        return TYPE_BY_CODE.getOrDefault((int) Meta.CODE.number(x), "");
    }

    /** The entries of the call's object; or all, if the path names it otherwise, as {@code me} or a campaign does. */
    private static List<Entry> aboutCall(Exchange x, List<Entry> entries) {
        return preferring(entries, entry -> entry.id.equals(x.route().nameOf(MetaObjects.OBJECT)));
    }

    /** The entries that pass, or all if none does. */
    private static List<Entry> preferring(List<Entry> entries, Predicate<Entry> test) {
        if (entries.size() < 2) {
            return List.copyOf(entries);
        }
        List<Entry> passed = new ArrayList<>(entries);
        passed.removeIf(test.negate());
        return passed.isEmpty() ? entries : passed;
    }
}
