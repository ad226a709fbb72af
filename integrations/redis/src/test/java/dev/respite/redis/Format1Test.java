package dev.respite.redis;

import static dev.respite.redis.Waits.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import dev.respite.Guard;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.limit.Block;
import dev.respite.platform.Platform;
import dev.respite.platform.Platforms;
import dev.respite.platform.Scope;
import dev.respite.testkit.RedisServer;
import dev.respite.testkit.SettableClock;
import io.lettuce.core.RedisClient;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.cluster.api.sync.RedisClusterCommands;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** On data that release 0.1.0 wrote, for every case of its rules and for each kind of count. */
@NeedsRedis
class Format1Test {
    private static final Call COMMENT = Call.of("POST", "https://www.googleapis.com/youtube/v3/commentThreads")
            .account("42");
    private static final String UNITS = "respite:v1:{youtube-counts}:daily:app:units+units";

    private final SettableClock clock = SettableClock.at(Instant.parse("2026-03-10T15:00:00Z"));

    @AutoClose
    private final Instances instances = new Instances();

    @AutoClose
    private final RedisServer redis = RedisServer.start();

    private static List<String[]> table(String name) {
        try (InputStream in = Format1Test.class.getResourceAsStream("/format-1/" + name)) {
            return new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .skip(1)
                    .map(line -> line.split("\t"))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void restore(RedisClusterCommands<String, String> commands) {
        for (String[] line : table("data.tsv")) {
            String script = "redis.call('" + line[0] + "', KEYS[1], unpack(ARGV))";
            commands.eval(
                    script, ScriptOutputType.STATUS, new String[] {line[1]}, Arrays.copyOfRange(line, 2, line.length));
        }
    }

    @BeforeEach
    void restore() {
        try (RedisClient client = RedisClient.create(redis.url())) {
            restore(client.connect().sync());
        }
    }

    private Guard start(Platform platform, String app) {
        return Guard.builder(platform)
                .name(app)
                .clock(clock)
                .store(instances.store(RedisStore.builder(redis.url())))
                .build();
    }

    private static long units(Guard guard) {
        return guard.budgets(COMMENT).get(0).used();
    }

    /** The 0.1.0 instances write this key each second. */
    private void anOldInstanceRuns(String app) {
        redis.cli("ZADD", "respite:v1:{" + app + "}:instances", "" + (clock.millis() + 30_000), "c9ba9d7b1321eda3");
    }

    private static void assertTheSameAnswers(RedisStore store) {
        assertSoftly(softly -> table("answers.tsv").forEach(line -> {
            Clock then = Clock.fixed(Instant.parse(line[2]), ZoneOffset.UTC);
            Call call =
                    Call.of(line[4].split(" ", 2)[0], line[4].split(" ", 2)[1]).account(line[3]);
            try (Guard guard = Guard.builder(Platforms.named(line[1]))
                    .name(line[0])
                    .clock(then)
                    .store(store)
                    .build()) {
                softly.assertThat(guard.check(call)
                                .map(block -> block.until().toString())
                                .orElse("-"))
                        .as("until when %s holds %s", line[0], line[4])
                        .isEqualTo(line[5]);
                if (!line[6].equals("-")) {
                    // Bluesky's 35,000 points a day now have a name of their own.
                    softly.assertThat(guard.budgets(call).stream().map(budget -> budget.budget() + "=" + budget.used()))
                            .as("what %s has used for %s", line[0], line[4])
                            .contains(line[6].replace("writes=35000", "writes-day=35000")
                                    .split(","));
                }
            }
        }));
    }

    @Test
    void everyCallGetsTheAnswerThatItGotThenEvenOnceTheOldKeysAreGone() {
        assertTheSameAnswers(instances.store(RedisStore.builder(redis.url())));

        redis.cli(
                "EVAL", "for _, key in ipairs(redis.call('KEYS', 'respite:v1:*')) do redis.call('DEL', key) end", "0");

        assertTheSameAnswers(instances.store(RedisStore.builder(redis.url())));
    }

    @Test
    void soItDoesInACluster() {
        try (Cluster cluster = new Cluster();
                Instances ofCluster = new Instances()) {
            restore(cluster.client.connect().sync());

            assertTheSameAnswers(ofCluster.store(RedisStore.builder(cluster.client)));
        }
    }

    @Test
    void instancesThatStartAtOnceCountItOnce() {
        List<CompletableFuture<Guard>> starts = Stream.generate(() -> CompletableFuture.supplyAsync(
                        () -> start(Platforms.YOUTUBE, "youtube-counts"), task -> new Thread(task).start()))
                .limit(4)
                .toList();

        starts.forEach(started -> started.join().execute(COMMENT, () -> Reply.of(200, Map.of(), "{}")));

        assertThat(units(start(Platforms.YOUTUBE, "youtube-counts"))).isEqualTo(7_700);
    }

    @Test
    void inARollingUpgradeEachNewInstanceAddsWhatTheOldOnesHaveSpentSince() {
        anOldInstanceRuns("youtube-counts");
        Guard first = start(Platforms.YOUTUBE, "youtube-counts");
        first.execute(COMMENT, () -> Reply.of(200, Map.of(), "{}"));
        redis.cli("HINCRBY", UNITS, "used", "300");

        start(Platforms.YOUTUBE, "youtube-counts");

        assertThat(units(first)).isEqualTo(7_850);
        assertThat(redis.cli("HGET", UNITS, "used"))
                .as("what the old instances see")
                .isEqualTo("7800");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aBlockThatWasReleasedSinceDoesNotComeBack(boolean rolling) {
        if (rolling) {
            anOldInstanceRuns("x-counts");
        }
        try (Guard first = start(Platforms.X, "x-counts")) {
            assertThat(first.release(Scope.account("held"))).isTrue();
        }

        assertThat(start(Platforms.X, "x-counts").blocks()).isEmpty();
    }

    @Test
    void whatCannotBeReadIsSkipped() {
        redis.cli("HSET", "respite:v1:{x-counts}:holds", "app:*", "1 2 nonsense", "nonsense", "1 2 3");
        redis.cli("SET", "respite:v1:{x-counts}:daily:app:day+*", "text");
        redis.cli("HSET", "respite:v1:{x-counts}:reported:app:window+*", "limit", "many");

        assertThat(start(Platforms.X, "x-counts").blocks()).map(Block::scope).containsExactly(Scope.account("held"));
    }

    @Test
    void aReadOnlyRedisGivesItsOldDataAndGetsTheNewOnceItCan() {
        redis.cli("REPLICAOF", "127.0.0.1", "" + redis.port());

        assertThat(units(start(Platforms.YOUTUBE, "youtube-counts"))).isEqualTo(7_500);

        redis.cli("REPLICAOF", "NO", "ONE");
        eventually(() -> assertThat(redis.cli("KEYS", "*:row:*")).contains("units"));
        assertThat(units(start(Platforms.YOUTUBE, "youtube-counts"))).isEqualTo(7_500);
    }

    @Test
    void onceThereIsNothingToMigrateNobodyScansAgain() {
        redis.cli("FLUSHALL");
        start(Platforms.X, "first");
        redis.cli("CONFIG", "RESETSTAT");

        start(Platforms.X, "second");

        assertThat(redis.cli("INFO", "commandstats")).doesNotContain("cmdstat_scan");
    }
}
