package dev.respite.redis;

import static dev.respite.redis.Fixtures.HOUR;
import static dev.respite.redis.Fixtures.MINUTE;
import static dev.respite.redis.Fixtures.daily;
import static dev.respite.redis.Fixtures.eventually;
import static dev.respite.redis.Fixtures.receipt;
import static dev.respite.redis.Fixtures.reported;
import static dev.respite.redis.Fixtures.sliding;
import static dev.respite.redis.Fixtures.stop;
import static dev.respite.redis.Fixtures.take;
import static dev.respite.redis.Fixtures.used;
import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.limit.Hold;
import dev.respite.limit.Ledger;
import dev.respite.platform.Scope;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Pins version 1, which docs/redis.md describes. Instances of different releases share it during a deploy. */
class FormatTest extends OnOwnRedis {
    private static final String BASE = "respite:v1:{app}:";

    private Map<String, String> hash(String key) {
        List<String> lines = redis.cli("HGETALL", key).lines().toList();
        Map<String, String> fields = new HashMap<>();
        for (int i = 0; i + 1 < lines.size(); i += 2) {
            fields.put(lines.get(i), lines.get(i + 1));
        }
        return fields;
    }

    @Test
    void versionOneIsWrittenAndEveryKeyExpires() {
        Ledger ledger = ledger();
        ledger.merge(stop(new Scope("a:b é", "GET /2/tweets/:id"), now + HOUR), now);
        ledger.merge(stop(APP, now + MINUTE), now);
        ledger.release(APP, now);
        ledger.settle(receipt(10, 7, now + HOUR, now), now);
        assertThat(take(ledger, now, sliding(2, 6), daily(50, 100, now), reported(1)))
                .isTrue();
        String instance = redis.cli("ZRANGE", BASE + "instances", "0", "-1");
        String epoch = redis.cli("HGET", HOLDS, "epoch");

        assertThat(hash(HOLDS))
                .isEqualTo(Map.of(
                        "epoch",
                        epoch,
                        "changes",
                        "3",
                        "app:*",
                        "1552233660000 1552230000001 1552230060000",
                        "account:a%3Ab+%C3%A9:GET+%2F2%2Ftweets%2F%3Aid",
                        "1552237200000 0 0 1552230000000 0 STOP test.stop GUESS 1552233600000 0 1552237200000 0"));
        assertThat(redis.cli("ZSCORE", BASE + "expiries", "app:*")).isEqualTo("1552233660000");
        assertThat(hash(BASE + "sliding:account:42:posts+*"))
                .isEqualTo(Map.of("used", "2", instance + ":1552230060000", "2"));
        assertThat(redis.cli("ZSCORE", BASE + "log:account:42:posts+*", instance + ":1552230060000"))
                .isEqualTo("1552230060000");
        assertThat(hash(BASE + "daily:app:units+*"))
                .containsOnlyKeys("used", "resetAt", "restored", "id")
                .containsAllEntriesOf(Map.of("used", "50", "resetAt", "1552262400000", "restored", "0"));
        assertThat(hash(BASE + "reported:account:42:window+*"))
                .isEqualTo(Map.ofEntries(
                        Map.entry("limit", "10"),
                        Map.entry("remaining", "7"),
                        Map.entry("period", "3600000"),
                        Map.entry("lastTake", "1552230000000"),
                        Map.entry("earliestReset", "1552233599000"),
                        Map.entry("resetAt", "1552233600000"),
                        Map.entry("since", "0"),
                        Map.entry("learned", "1"),
                        Map.entry("flying:" + instance, "1"),
                        Map.entry("stated", "1"),
                        Map.entry("stragglers", "0"),
                        Map.entry("stragglingUntil", "0")));
        assertThat(redis.cli("KEYS", "*").lines())
                .hasSize(7)
                .allSatisfy(key -> assertThat(Long.parseLong(redis.cli("PTTL", key)))
                        .as(key)
                        .isBetween(1L, 10 * HOUR));
        assertThat(Long.parseLong(redis.cli("PTTL", HOLDS))).isGreaterThan(2 * HOUR);
    }

    @Test
    void aMessageOfVersionOneIsRead() {
        Ledger ledger = ledger();
        String value = "1552237200000 0 0 1552230000000 0 STOP test.stop GUESS 1552233600000 0 1552237200000 0";

        redis.cli("PUBLISH", BASE + "changes", "nonsense");
        redis.cli("PUBLISH", BASE + "changes", redis.cli("HGET", HOLDS, "epoch") + " 1 app:* " + value);

        eventually(() -> assertThat(ledger.holds()).containsExactly(stop(APP, now + HOUR)));
    }

    @Test
    void entriesLeaveRedisWhenTheyAreForgotten() {
        Ledger ledger = ledger();
        ledger.merge(stop(APP, now + MINUTE), now);
        eventually(() -> assertThat(hash(HOLDS)).containsKey("app:*"));

        clock.advance(Duration.ofHours(2));

        eventually(() -> assertThat(hash(HOLDS)).containsOnlyKeys("epoch", "changes"));
        assertThat(redis.cli("EXISTS", BASE + "expiries")).isEqualTo("0");
    }

    @Test
    void anUnreadableHoldIsSkippedLoggedAndReplaced() {
        Hold good = stop(Scope.account("42"), now + HOUR);
        ledger().merge(good, now);
        eventually(() -> assertThat(hash(HOLDS)).containsKey("account:42:*"));
        redis.cli("EVAL", "redis.call('HSET', KEYS[1], 'app:*', 'x \\255', 'what\\n', '1 2 3')", "1", HOLDS);

        Ledger ledger = ledger();

        assertThat(ledger.holds()).containsExactly(good);
        assertThat(log.lines()).hasSize(2).allMatch(line -> line.startsWith("WARN Skipped") && !line.contains("\n"));
        ledger.merge(stop(APP, now + HOUR), now);
        eventually(() -> assertThat(redis.cli("HGET", HOLDS, "app:*")).contains("STOP"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SET %sholds text",
                "SET %sexpiries text",
                "SET %sinstances text",
                "HSET %sholds epoch 1.5",
                "HSET %sholds changes 1e3"
            })
    void sharingGoesOnAfterAnAppsOwnKeyIsOverwritten(String command) {
        Ledger ledger = ledger();
        Hold before = stop(APP, now + HOUR);
        Hold after = stop(Scope.account("42"), now + HOUR);
        ledger.merge(before, now);
        eventually(() -> assertThat(hash(HOLDS)).containsKey("app:*"));
        redis.cli(command.formatted(BASE).split(" "));

        ledger.merge(after, now);

        Ledger other = ledger();
        eventually(() -> assertThat(other.holds()).containsExactlyInAnyOrder(before, after));
        eventually(() -> assertThat(log.lines()).anyMatch(line -> line.startsWith("WARN")));
        eventually(() -> assertThat(redis.cli("KEYS", "*").lines())
                .allSatisfy(key -> assertThat(redis.cli("PTTL", key)).as(key).isNotEqualTo("-1")));
    }

    @Test
    void anUnreadableCountStartsAfreshAndGetsBackWhatWasSpent() {
        RedisStore store = store();
        Ledger ledger = store.open("app", clock);
        assertThat(take(ledger, now, sliding(2, 6), daily(50, 100, now))).isTrue();
        redis.cli("SET", BASE + "sliding:account:42:posts+*", "text");
        redis.cli("HSET", BASE + "daily:app:units+*", "used", "many");

        assertThat(take(ledger, now, sliding(1, 6), daily(1, 100, now))).isTrue();

        assertThat(used(ledger, now, sliding(0, 6))).isEqualTo(3);
        assertThat(used(ledger, now, daily(0, 100, now))).isEqualTo(51);
        assertThat(log.lines()).hasSize(2).allMatch(line -> line.contains("could not be read"));
        assertThat(store.isAvailable()).isTrue();
    }
}
