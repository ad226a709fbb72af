package dev.respite.internal.sync;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.respite.internal.state.Count;
import dev.respite.internal.state.DailyTotal;
import dev.respite.internal.state.Flight;
import dev.respite.internal.state.Hold;
import dev.respite.internal.state.Join;
import dev.respite.internal.state.Key;
import dev.respite.internal.state.Line;
import dev.respite.internal.state.Release;
import dev.respite.internal.state.ReportedWindow;
import dev.respite.internal.state.ScopeState;
import dev.respite.internal.state.SlidingLog;
import dev.respite.internal.state.Spending;
import dev.respite.internal.state.WindowShape;
import dev.respite.platform.Basis;
import dev.respite.platform.Kind;
import dev.respite.platform.Scope;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.slf4j.Logger;

/**
 * Reads what release 0.1 kept in Redis. A scope is written {@code app:<bucket>} or {@code account:<id>:<bucket>}, with
 * both form-encoded. The hash {@code holds} has a field for each blocked scope. A count is a hash named {@code
 * <type>:<scope>}, whose bucket is the count's name, a space, and the real bucket.
 *
 * <p>All the old spending goes under one instance id, so importing it again replaces it and adds nothing.
 */
final class Format1 {
    /** No running instance has a negative id. */
    private static final long OLD_INSTANCES = -1;

    /** Format 1 kept a sliding log to the millisecond, however long it was. */
    private static final int MAX_CELLS = 128;

    private static final int ROUNDING = 1_000;

    /** Bluesky's windows of a day. */
    private static final Map<String, String> RENAMED_COUNTS =
            Map.of("writes#1", "writes-day", "method#1", "method#2", "ip-method#1", "ip-method#2");

    private Format1() {}

    /** A state for each hold and each count. What cannot be read is logged and skipped. */
    static List<ScopeState> parse(Map<String, Map<String, String>> hashes, Logger log) {
        Map<String, Supplier<ScopeState>> parsers = new HashMap<>();
        hashes.forEach((name, fields) -> {
            if (name.equals("holds")) {
                fields.forEach((scope, entry) -> parsers.put(scope, () -> hold(key(scope), entry.split(" ", -1))));
            } else {
                parsers.put(name, () -> count(name, fields));
            }
        });
        parsers.keySet().removeAll(Set.of("epoch", "changes"));
        List<ScopeState> states = new ArrayList<>();
        parsers.forEach((name, parser) -> {
            try {
                states.add(parser.get());
            } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
                log.warn("Skipped {} of format 1, which cannot be read", name.replaceAll("\\P{Graph}", "?"));
            }
        });
        return states;
    }

    /** The current state with all that an old one knows. */
    static ScopeState merge(ScopeState current, ScopeState old, long now) {
        return current.joinBlocks(old, now).joinCounts(old, new Join(OLD_INSTANCES, false, now));
    }

    private static Key key(String scope) {
        String[] parts = scope.split(":", -1);
        return switch (parts[0]) {
            case "app" -> Key.app(decode(parts[1]));
            case "account" -> Key.account(decode(parts[1]), decode(parts[2]));
            default -> throw new IllegalArgumentException("Not a scope");
        };
    }

    private static String decode(String text) {
        return URLDecoder.decode(text, UTF_8);
    }

    /**
     * The words are {@code keepUntil ended endedUntil}, and unless the block has been ended, {@code learned turn kind rule
     * basis until strikes forgetAt leasedUntil}.
     */
    private static ScopeState hold(Key key, String[] words) {
        long ended = Long.parseLong(words[1]);
        Release release = ended == 0 ? null : new Release(ended, Long.parseLong(words[2]), Long.parseLong(words[0]));
        Hold hold = words.length == 3
                ? null
                : new Hold(
                        Kind.valueOf(words[5]),
                        decode(words[6]),
                        Basis.valueOf(words[7]),
                        Long.parseLong(words[8]),
                        Integer.parseInt(words[9]),
                        Long.parseLong(words[10]),
                        Long.parseLong(words[11]),
                        Long.parseLong(words[3]));
        boolean ofBluesky = hold == null || hold.rule().matches("bluesky\\..*|operator");
        return new ScopeState(ofBluesky ? withoutHost(key) : key, hold, release, List.of(), Line.EMPTY);
    }

    private static ScopeState count(String hashName, Map<String, String> fields) {
        String[] typeAndScope = hashName.split(":", 2);
        Key counter = key(typeAndScope[1]);
        String[] nameAndBucket = counter.bucket().split(" ", 2);
        String name = RENAMED_COUNTS.getOrDefault(nameAndBucket[0], nameAndBucket[0]);
        Key key = new Key(counter.type(), counter.owner(), nameAndBucket[1]);
        List<Count> counts = switch (typeAndScope[0]) {
            case "daily" -> List.of(daily(name, fields));
            case "sliding" -> List.of(sliding(name, fields));
            default -> number(fields, "limit") == 0 ? List.of() : List.of(reported(name, fields));
        };
        return ScopeState.empty(currentKey(name, key)).withCounts(counts);
    }

    /** Only Reddit had a {@code window} on all of an account's calls. Its requests for tokens now have their own. */
    private static Key currentKey(String count, Key old) {
        if (count.equals("window") && old.equals(Key.account(old.owner(), Scope.EVERYTHING))) {
            return Key.account(old.owner(), "api");
        }
        return count.startsWith("writes") ? withoutHost(old) : old;
    }

    /** Bluesky's write points were counted for each host, as {@code bsky.social writes}, and now are for the account. */
    private static Key withoutHost(Key key) {
        return !key.isAppWide() && key.bucket().matches("\\S+ writes") ? Key.account(key.owner(), "writes") : key;
    }

    private static Count daily(String name, Map<String, String> fields) {
        Spending.Cell spent = new Spending.Cell(number(fields, "resetAt"), OLD_INSTANCES, number(fields, "used"));
        return new DailyTotal(name, new Spending(List.of(spent)), Flight.NONE, 0, null);
    }

    /** Each field but {@code used} is named {@code <instance>:<expiry>}, and holds a cost. */
    private static Count sliding(String name, Map<String, String> fields) {
        TreeMap<Long, Long> costs = new TreeMap<>();
        for (String field : fields.keySet()) {
            if (!field.equals("used")) {
                costs.merge(Long.valueOf(field.substring(field.indexOf(':') + 1)), number(fields, field), Long::sum);
            }
        }
        long grain = costs.size() <= MAX_CELLS ? 1 : (costs.lastKey() - costs.firstKey()) / MAX_CELLS + 1;
        Spending spent = Spending.NONE;
        for (Map.Entry<Long, Long> cost : costs.entrySet()) {
            spent = spent.plus(cost.getValue(), (cost.getKey() + grain - 1) / grain * grain, OLD_INSTANCES, 0);
        }
        return new SlidingLog(name, spent, 0);
    }

    /** No reply will come here for the old instances' calls in flight, so they count as spent. */
    private static Count reported(String name, Map<String, String> fields) {
        long flying = fields.keySet().stream()
                .filter(field -> field.startsWith("flying:"))
                .mapToLong(field -> number(fields, field))
                .sum();
        int left = size(number(fields, "remaining") - flying);
        WindowShape shape = new WindowShape(
                size(number(fields, "limit")),
                number(fields, "stated") == 1,
                number(fields, "period"),
                false,
                false,
                ROUNDING);
        boolean confirmed = number(fields, "learned") == 1;
        return new ReportedWindow(
                name,
                shape,
                confirmed ? ReportedWindow.Source.REPLY : ReportedWindow.Source.LAST_WINDOW,
                left,
                left,
                false,
                number(fields, confirmed ? "earliestReset" : "since"),
                number(fields, "resetAt"),
                number(fields, "lastTake"),
                Flight.NONE);
    }

    private static int size(long units) {
        return (int) Math.max(0, Math.min(units, 1 << 30));
    }

    private static long number(Map<String, String> fields, String name) {
        return Long.parseLong(fields.getOrDefault(name, ""));
    }
}
