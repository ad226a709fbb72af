package dev.respite.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.respite.testkit.PostgresServer;
import org.junit.jupiter.api.Test;

/** Each run starts three JVMs and kills one in the middle of a call. */
class QueueTest {
    @Test
    void onPostgresAKillLosesAndDoublesNothingAndPostsKeepTheirOrder() {
        assumeTrue(PostgresServer.isInstalled() || System.getenv("CI") != null, "PostgreSQL is not installed");
        try (PostgresServer server = PostgresServer.start()) {
            Run run = Run.of("queue", server.newDatabase());

            assertSound(run);
            assertThat(run.line("Out of order:")).as(run.out()).isEqualTo("0");
            assertThat(Double.parseDouble(run.line("Requeues a post:")))
                    .as(run.out())
                    .isBetween(0.5, 1.5);
        }
    }

    @Test
    void byDefaultItNeedsNoServer() {
        assertSound(Run.of("queue"));
    }

    private static void assertSound(Run run) {
        assertThat(run.exitCode()).as("%s", run).isZero();
        assertThat(run.out())
                .contains("Killed instance", "Lost: 0", "Doubled: 0")
                .containsPattern("not sent again: [12], of which the API had [12]");
    }

    @Test
    void aUrlThatIsNotPostgresGetsOneLineWithoutItsPassword() {
        Run run = Run.of("queue", "postgres://me:secret@127.0.0.1/test");

        assertThat(run.exitCode()).isEqualTo(2);
        assertThat(run.err()).hasLineCount(1).contains("jdbc:postgresql://").doesNotContain("secret");
    }
}
