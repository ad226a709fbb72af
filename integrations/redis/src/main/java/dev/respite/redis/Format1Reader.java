package dev.respite.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.MINUTES;

import io.lettuce.core.ScanArgs;
import io.lettuce.core.ScanCursor;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds the hashes that release 0.1 wrote, and leaves them as they are. That takes a scan of all keys, so a marker says
 * when an app needs no other: once it has been imported with no old instance running.
 */
final class Format1Reader {
    private static final int AT_ONCE = 500;

    private final String prefix;
    private final String marker;
    private volatile @Nullable NavigableSet<String> recentScan;

    Format1Reader(String prefix, Layout layout) {
        this.prefix = prefix + ":v1:";
        this.marker = layout.migrated();
    }

    void read(Connections redis, String app, Predicate<Map<String, Map<String, String>>> importer) {
        String name = URLEncoder.encode(app, UTF_8);
        if (redis.send(commands -> commands.exists(marker, marker + name)).join() > 0) {
            return;
        }
        String base = prefix + '{' + name + "}:";
        // An old instance keeps this key alive, and it outlasts the instance by longer than a scan is kept.
        boolean last =
                redis.send(commands -> commands.exists(base + "instances")).join() == 0;
        NavigableSet<String> all = scan(redis);
        List<String> names = all.subSet(base, base + Character.MAX_VALUE).stream()
                .map(key -> key.substring(base.length()))
                .filter(key -> key.matches("holds|(daily|sliding|reported):.*"))
                .toList();
        for (int from = 0; from < names.size(); from += AT_ONCE) {
            List<String> part = names.subList(from, Math.min(from + AT_ONCE, names.size()));
            last &= importer.test(hashes(redis, base, part));
        }
        if (last) {
            String key = all.isEmpty() ? marker : marker + name;
            var _ = redis.send(commands -> commands.setex(key, DAYS.toSeconds(40), new byte[0]));
        }
    }

    private static Map<String, Map<String, String>> hashes(Connections redis, String base, List<String> names) {
        Map<String, CompletableFuture<Map<String, byte[]>>> asked = new HashMap<>();
        names.forEach(name -> asked.put(name, redis.send(commands -> commands.hgetall(base + name))));
        Map<String, Map<String, String>> hashes = new HashMap<>();
        asked.forEach((name, hash) -> hash.exceptionallyCompose(Connections.ifWrongType(Map.of()))
                .join()
                .forEach((field, value) ->
                        hashes.computeIfAbsent(name, first -> new HashMap<>()).put(field, Layout.text(value))));
        return hashes;
    }

    private NavigableSet<String> scan(Connections redis) {
        NavigableSet<String> keys = recentScan;
        if (keys == null) {
            keys = new TreeSet<>();
            ScanArgs old = ScanArgs.Builder.matches(prefix.replaceAll("[*?\\[\\]\\\\]", "\\\\$0") + '*')
                    .limit(5_000);
            for (ScanCursor cursor = ScanCursor.INITIAL; !cursor.isFinished(); ) {
                ScanCursor from = cursor;
                var page = redis.send(commands -> commands.scan(from, old)).join();
                keys.addAll(page.getKeys());
                cursor = page;
            }
            recentScan = keys;
            CompletableFuture.delayedExecutor(1, MINUTES).execute(() -> recentScan = null);
        }
        return keys;
    }
}
