package dev.respite.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.respite.Guard;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.testkit.PostgresServer;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.JdbcTemplate;

@Timeout(180)
class JdbcTest {
    private static final Call TWEET =
            Call.of("POST", "https://api.x.com/2/tweets").account("42");
    private static final Call VIDEOS = Call.of("GET", "https://www.googleapis.com/youtube/v3/videos");
    private static final String APPS = """
            respite:
              store: JDBC
              jdbc.timeout: 30s
              apps: { x-prod.platform: x, videos: { platform: youtube, budgets.units: 10 } }
            spring.datasource.url: "%s"
            """;

    private static Boot boot() {
        return new Boot().module(false).dataSource();
    }

    private static long admitted(Boot boot, int calls) {
        return IntStream.range(0, calls)
                .filter(i -> boot.guard("videos").attempt(VIDEOS, () -> "ok").isRight())
                .count();
    }

    @Test
    void twoInstancesOnPostgresShareBlocksAndBudgets() throws InterruptedException {
        assumeTrue(
                PostgresServer.isInstalled() || Boolean.parseBoolean(System.getenv("CI")),
                "PostgreSQL is not installed");
        try (PostgresServer server = PostgresServer.start()) {
            String yaml = APPS.formatted(server.newDatabase());
            try (Boot first = boot().start(yaml);
                    Boot second = boot().start(yaml)) {
                assertThat(admitted(first, 6)).isEqualTo(6);
                assertThat(admitted(second, 6)).isEqualTo(4);
                assertThat(second.get(MeterRegistry.class)
                                .get("respite.store.available")
                                .gauge()
                                .value())
                        .isEqualTo(1);

                first.guard("x-prod").attempt(TWEET, () -> Reply.of(429, Map.of(), ""));
                Guard other = second.guard("x-prod");
                while (other.check(TWEET).isEmpty()) {
                    Thread.sleep(10);
                }
            }
        }
    }

    @Test
    void aRestartOnSqliteForgetsNothing(@TempDir Path folder) {
        String yaml = APPS.formatted("jdbc:sqlite:" + folder.resolve("app.db"));
        try (Boot boot = boot().start(yaml)) {
            assertThat(admitted(boot, 6)).isEqualTo(6);
            boot.guard("x-prod").attempt(TWEET, () -> Reply.of(429, Map.of(), ""));
        }
        try (Boot boot = boot().start(yaml)) {
            assertThat(admitted(boot, 6)).isEqualTo(4);
            assertThat(boot.guard("x-prod").check(TWEET)).isPresent();
        }
    }

    @Test
    void theStoreComesAfterTheApplicationsMigrations(@TempDir Path folder) throws IOException {
        Path script = Files.writeString(
                folder.resolve("schema.sql"), "CREATE TABLE found AS SELECT name FROM sqlite_master;");
        String init = "spring.sql.init: { mode: always, schema-locations: '%s' }".formatted(script.toUri());
        try (Boot boot = boot().with(NeedsAGuardEarly.class)
                .start(APPS.formatted("jdbc:sqlite:" + folder.resolve("app.db")) + init)) {
            JdbcTemplate sql = boot.get(JdbcTemplate.class);
            assertThat(sql.queryForList("SELECT name FROM found", String.class)).doesNotContain("respite_rows");
            assertThat(sql.queryForList("SELECT name FROM sqlite_master", String.class))
                    .contains("respite_rows");
        }
    }

    static class NeedsAGuardEarly {
        NeedsAGuardEarly(Map<String, Guard> guards) {
            assertThat(guards).hasSize(2);
        }
    }

    @Test
    void whatIsMissingIsNamed() {
        try (Boot noDataSource = new Boot().module(false);
                Boot noModule = new Boot().module(false).hiding("dev.respite.jdbc")) {
            assertThat(noDataSource.failure("respite.store: jdbc"))
                    .contains("'respite.store'", "spring.datasource.url");
            assertThat(noModule.failure("respite.store: jdbc")).contains("'respite.store'", "dev.respite:respite-jdbc");
        }
    }
}
