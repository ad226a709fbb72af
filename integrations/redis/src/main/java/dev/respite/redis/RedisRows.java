package dev.respite.redis;

import static dev.respite.redis.Layout.bytes;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.respite.internal.sync.Format1Source;
import dev.respite.spi.RowStore;
import io.lettuce.core.ScanArgs;
import io.lettuce.core.ScanCursor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rows on Redis: a string for each, a sorted set of each app's listed keys, and one stream of changes. */
final class RedisRows implements RowStore, Format1Source {
    private static final Duration LEAST_PATIENCE = Duration.ofSeconds(5);
    private static final byte[] NOTHING = {};

    private final Server server;
    private final Layout layout;
    private final ChangeFeed feed;
    private final Connector connector;
    private final Format1Reader format1;

    private RedisRows(Server server, String prefix, Duration patience) {
        this.server = server;
        layout = new Layout(prefix);
        format1 = new Format1Reader(prefix, layout);
        feed = new ChangeFeed(layout.log());
        connector = new Connector(() -> new Connections(server, layout.log(), patience, feed::wake), patience);
    }

    /**
     * Waits for the first attempt to connect. A Redis that is down is no error.
     *
     * @throws IllegalArgumentException if Redis turns down the settings
     */
    static RedisRows connect(Server server, String prefix, Duration timeout) {
        RedisRows rows = new RedisRows(server, prefix, patience(timeout));
        try {
            rows.connector.start();
        } catch (IllegalArgumentException e) {
            rows.close();
            throw e;
        }
        return rows;
    }

    /** How long Redis may be silent before its connections are given up. Callers stop waiting sooner. */
    static Duration patience(Duration timeout) {
        return timeout.compareTo(LEAST_PATIENCE) > 0 ? timeout : LEAST_PATIENCE;
    }

    @Override
    public CompletionStage<List<Row>> load(String app, List<String> keys) {
        if (keys.isEmpty()) {
            return completedFuture(List.of());
        }
        String[] names = keys.stream().map(layout.rows(app)::concat).toArray(String[]::new);
        return connector
                .get()
                .thenCompose(redis -> redis.send(commands -> commands.mget(names)))
                .thenApply(found -> rows(
                        keys,
                        found.stream().map(row -> row.getValueOrElse(NOTHING)).toList()));
    }

    @Override
    public CompletionStage<Swap> swap(String app, List<Write> writes) {
        String rows = layout.rows(app);
        List<String> keys = writes.stream().map(Write::key).toList();
        String[] names = Stream.concat(
                        Stream.of(layout.log(), layout.index(app)),
                        keys.stream().map(rows::concat))
                .toArray(String[]::new);
        byte[][] arguments = Stream.concat(
                        Stream.of(bytes(layout.log()), bytes(app), bytes(bytes(rows).length)),
                        writes.stream().flatMap(RedisRows::arguments))
                .toArray(byte[][]::new);
        return connector
                .get()
                .thenCompose(redis -> redis.run(Lua.SWAP_ROWS, names, arguments))
                .thenApply(found -> found.isEmpty() ? Swap.WRITTEN : Swap.conflict(rows(keys, found)));
    }

    private static Stream<byte[]> arguments(Write write) {
        byte[] expected = Layout.encode(write.expected(), NOTHING);
        byte[] value = write.value();
        if (value == null) {
            return Stream.of(expected, NOTHING, NOTHING, NOTHING);
        }
        return Stream.of(
                expected,
                Layout.encode(write.version(), value),
                bytes(Math.max(1, write.timeToLive().toMillis())),
                bytes((write.listed() ? "L" : "") + (write.announced() ? "A" : "")));
    }

    private static List<Row> rows(List<String> keys, List<?> stored) {
        List<Row> rows = new ArrayList<>();
        for (int i = 0; i < keys.size(); i++) {
            Layout.decode(keys.get(i), (byte[]) stored.get(i)).ifPresent(rows::add);
        }
        return rows;
    }

    @Override
    public CompletionStage<Page> listed(String app, @Nullable String cursor) {
        ScanCursor from = cursor == null ? ScanCursor.INITIAL : ScanCursor.of(cursor);
        return connector
                .get()
                .thenCompose(redis ->
                        redis.send(commands -> commands.zscan(layout.index(app), from, ScanArgs.Builder.limit(1_000))))
                .thenCompose(page -> {
                    List<String> keys = page.getValues().stream()
                            .map(key -> Layout.text(key.getValue()))
                            .toList();
                    return load(app, keys)
                            .thenApply(rows -> new Page(rows, page.isFinished() ? null : page.getCursor()));
                })
                // The next listed write replaces an index of the wrong type.
                .exceptionallyCompose(Connections.ifWrongType(new Page(List.of(), null)));
    }

    @Override
    public void readFormat1(String app, Predicate<Map<String, Map<String, String>>> importer) {
        format1.read(connector.get().join(), app, importer);
    }

    @Override
    public CompletionStage<Changes> changes(@Nullable String cursor) {
        return connector.get().thenCompose(redis -> feed.next(redis, cursor));
    }

    @Override
    public void close() {
        connector.close();
        server.shutdown().run();
    }

    @Override
    public String name() {
        return "Redis";
    }
}
