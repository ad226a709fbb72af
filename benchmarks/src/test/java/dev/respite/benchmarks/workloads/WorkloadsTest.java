package dev.respite.benchmarks.workloads;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.StringReader;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.xml.sax.InputSource;

class WorkloadsTest {

    @ParameterizedTest
    @EnumSource
    void aGuardDoesEachJobOnceAndIsSeldomRefused(Workload workload) {
        Comparison results = Comparison.run(workload, 50, 2);

        assertThat(results.mean(Contender.BY_HAND, Run::repeated)).isGreaterThan(100);
        assertThat(results.mean(Contender.BY_HAND, Run::lost)).isZero();
        for (Contender guard : results.guards()) {
            assertThat(results.missed(guard)).doesNotContain(Target.ONCE);
        }
        // Where no reply reports a quota, only stating it can save the calls that are in flight when it runs out.
        Contender best = results.guards().get(results.guards().size() - 1);
        assertThat(results.missed(best)).doesNotContain(Target.REPEATS);
    }

    @Test
    void theExactWaitComesCloseToTheIdealWhereRefusalsAreFree() {
        Comparison results = Comparison.run(Workload.LINKEDIN, 50, 2);

        assertThat(results.timeOverIdeal(Contender.BY_HAND)).isBetween(0.999, 1.001);
    }

    @Test
    void theReportsShowWhatWasMeasured() throws Exception {
        Comparison results = Comparison.run(Workload.YOUTUBE, 10, 1);
        String refused = Tables.count(results.mean(Contender.BACKOFF, Run::refused));

        String chart = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(new InputSource(new StringReader(Chart.svg(List.of(results)))))
                .getDocumentElement()
                .getTextContent();

        assertThat(chart.lines()).contains("YouTube", refused);
        assertThat(Tables.markdown(List.of(results))).contains("| YouTube | 10 |", "| " + refused + " (");
    }
}
