package dev.respite.benchmarks.workloads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.respite.benchmarks.workloads.Job.Request;
import java.io.StringReader;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.xml.sax.InputSource;

class WorkloadsTest {

    @ParameterizedTest
    @ValueSource(strings = {"x", "meta", "linkedin", "tiktok", "youtube", "bluesky"})
    void aGuardDoesEachJobOnceAndIsSeldomRefused(String platform) {
        Comparison results = run("mix-" + platform, "size=50", "contenders=by-hand,guard");

        assertThat(results.mean(Contender.GUARD, Figure.LOST)).isZero();
        assertThat(results.mean(Contender.GUARD, Figure.DOUBLED)).isZero();
        assertThat(results.mean(Contender.GUARD, Figure.REFUSED))
                .isLessThan(results.mean(Contender.BY_HAND, Figure.REFUSED) / 2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"backlog-reported", "backlog-sliding", "backlog-daily", "bare-bucket-2", "meta-outsider"})
    void bucket4jIsSetUpWellEnoughToComeCloseToTheIdeal(String workload) {
        Comparison results = run(workload, "tuning", "contenders=bucket4j");

        assertThat(results.mean(Contender.BUCKET4J, Figure.TIME)).isBetween(0.999, 1.03);
        assertThat(results.mean(Contender.BUCKET4J, Figure.REFUSED_SHARE)).isLessThan(0.5);
        assertThat(results.mean(Contender.BUCKET4J, Figure.DEFERRALS)).isLessThan(1.01);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "meta-stale-5",
                "meta-burst",
                "tenants-meta",
                "waiters-retry-after",
                "shared-bucket-2",
                "tenants-bluesky",
                "tenants-bare",
                "waiters-discord"
            })
    void aGuardMeetsItsTargetsWhileCallsOverlap(String workload) {
        Comparison results = run(workload, "tuning", "contenders=guard", "seeds=1");

        assertThat(results.missed(Contender.GUARD)).isEmpty();
    }

    @Test
    void theAdaptiveLimiterFindsARateOnTheSimulatedClock() {
        Comparison results = run("bare-bucket-2", "tuning", "contenders=aws");

        assertThat(results.mean(Contender.AWS, Figure.TIME)).isBetween(1.0, 1.1);
        assertThat(results.mean(Contender.AWS, Figure.REFUSED_SHARE)).isLessThan(30);
    }

    @ParameterizedTest
    @CsvSource({"bucket, 200 200 429 200 429 200", "fixed, 200 200 429 429 429 200", "sliding, 200 200 429 429 429 200"
    })
    void aSilentServerGivesPointsBackAsItsLimitSays(String shape, String statuses) {
        Limit limit = switch (shape) {
            case "bucket" -> Limit.tokenBucket(1 / 3.0, 2);
            case "fixed" -> Limit.fixed(2, Duration.ofSeconds(6));
            default -> Limit.sliding(2, Duration.ofSeconds(6));
        };
        Server server = new SilentServer();
        Request request = Request.of(UnstatedLimits.POST, 0, limit.costing(1));

        List<String> seen = IntStream.of(0, 1, 2, 3, 5, 6, 6)
                .mapToObj(second -> ""
                        + server.answer(request, Instant.ofEpochSecond(second)).status())
                .toList();

        assertThat(String.join(" ", seen)).isEqualTo(statuses + (shape.equals("fixed") ? " 200" : " 429"));
    }

    @ParameterizedTest
    @CsvSource({"0 1 2 3, 0", "3 0 1 2, 1", "1 2 3 0, 1", "2 3 0 1, 2", "3 2 1 0, 3"})
    void countsTheFewestJobsThatWouldHaveToMove(String order, int moved) {
        Request request = Request.of(UnstatedLimits.POST, 0);
        List<Run.Done> done = List.of(order.split(" ")).stream()
                .map(id -> new Run.Done(new Job(Integer.parseInt(id), 0, Duration.ZERO, request), 0, Duration.ZERO))
                .toList();

        assertThat(new Run(List.of(), done, 0, 0, 0, 0, Duration.ZERO, Duration.ZERO).outOfOrder())
                .isEqualTo(moved);
    }

    @Test
    void anUnknownNameIsAnsweredWithTheKnownOnes() {
        assertThatIllegalArgumentException().isThrownBy(() -> run("mix")).withMessageContaining("mix-x, mix-meta");
    }

    @Test
    void theReportsShowWhatWasMeasured() throws Exception {
        Comparison results = run("mix-youtube", "size=10");
        String refused = Figure.REFUSED.format(results.mean(Contender.MAP, Figure.REFUSED));

        String chart = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(new InputSource(new StringReader(Chart.svg(List.of(results)))))
                .getDocumentElement()
                .getTextContent();

        assertThat(chart.lines()).contains(refused);
        assertThat(Tables.rows(results)).contains("`mix-youtube`", "| Shared map | " + refused + " |");
    }

    private static Comparison run(String... arguments) {
        Options options = new Options(arguments);
        return options.run(options.choose(Workloads.ALL).get(0));
    }
}
