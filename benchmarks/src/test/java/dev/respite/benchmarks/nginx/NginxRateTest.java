package dev.respite.benchmarks.nginx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.respite.platform.Platforms;
import dev.respite.testkit.NginxServer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class NginxRateTest {

    @BeforeAll
    static void needsNginx() {
        assumeTrue(Boolean.parseBoolean(System.getenv("CI")) || NginxServer.isInstalled(), "nginx is not installed");
    }

    @Test
    void everyPostArrivesOnceAndMostAtTheFirstTry() throws Exception {
        NginxRate.Result result = NginxRate.run(Platforms.HTTP, 429, 100);

        assertThat(result.published())
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.range(0, 100).mapToObj(post -> "post " + post).toList());
        assertThat(result.refusedPercent()).isPositive().isLessThan(35);
    }

    @Test
    void aBare503IsSentAgainOnlyWhereARuleCallsItARefusal() throws Exception {
        NginxRate.Result untold = NginxRate.run(Platforms.HTTP, 503, 8);
        NginxRate.Result told = NginxRate.run(NginxRate.TOLD_OF_503, 503, 8);

        assertThat(untold.sent()).isEqualTo(8);
        assertThat(told.published()).hasSize(8).doesNotHaveDuplicates();
    }
}
