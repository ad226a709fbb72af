package dev.respite.internal.platforms;

import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.Scenario;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.internal.rules.Reading;
import dev.respite.internal.rules.Rulebook;
import dev.respite.internal.rules.Verdict;
import dev.respite.platform.Platforms;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which of a usage header's numbers is about the call. */
class MetaUsageTest extends Scenario {
    private static Reply with(String header, String json) {
        return reply(200, "{}", header + ": " + json.replace('\'', '"'));
    }

    private static Long percent(String path, String budget, Reply reply) {
        Call call = Call.of("GET", "https://graph.facebook.com/v21.0" + path);
        Verdict verdict = Rulebook.stateless(Platforms.META).read(call, reply, START.toEpochMilli());
        return Rulebook.stateless(Platforms.META).route(call).claims().stream()
                .filter(claim -> claim.budget().equals(budget))
                .findFirst()
                .map(verdict::reading)
                .map(reading -> 100 - reading.remaining())
                .orElse(null);
    }

    @ParameterizedTest(name = "{0} {1}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            /7/feed | {'7':[{'type':'pages','call_count':10}],'8':[{'type':'pages','call_count':90}]} | 10
            /me/feed | {'7':[{'type':'pages','call_count':10}],'8':[{'type':'pages','call_count':90}]} | 90
            /7/feed | {'7':[{'type':'pages','call_count':10},{'type':'messenger','call_count':90}]} | 10
            /7/feed | {'7':[{'type':'messenger','call_count':90}]} | 90
            /7/messages | {'7':[{'type':'pages','call_count':90},{'type':'messenger','call_count':10}]} | 10
            /7/messages | {'7':[{'type':'pages','call_count':90}]} | 90
            /act_7/insights | {'7':[{'type':'ads_management','call_count':90}]} |
            """)
    void aCallIsMeasuredByItsOwnObjectAndUseCase(String path, String header, Long percent) {
        assertThat(percent(path, "use-case", with(MetaUsage.USE_CASES, header))).isEqualTo(percent);
    }

    @ParameterizedTest(name = "{1} {2}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            /7/feed | app-usage | x-app-usage | {'call_count':0} | 0
            /7/feed | app-usage | x-app-usage | {'call_count':'many'} |
            /7/feed | page-usage | x-page-usage | {'call_count':5,'total_time':70} | 70
            /act_7/ads | ad-account | x-ad-account-usage | {'acc_id_util_pct':9.5,'reset_time_duration':80} | 9
            /act_7/insights | insights-app | x-fb-ads-insights-throttle | {'app_id_util_pct':5,'acc_id_util_pct':70} | 5
            """)
    void aFlatHeaderGivesItsNamedOrLargestNumber(String path, String budget, String name, String json, Long percent) {
        assertThat(percent(path, budget, with(name, json))).isEqualTo(percent);
    }

    @ParameterizedTest
    @CsvSource({"pages, 24", "threads, 1"})
    void someUseCasesRollOverADay(String type, int hours) {
        Reply reply = with(MetaUsage.USE_CASES, "{'1001':[{'type':'" + type + "','call_count':1}]}");

        Rulebook meta = Rulebook.stateless(Platforms.META);
        assertThat(meta.route(FEED).claims().stream()
                        .map(meta.read(FEED, reply, 0)::reading)
                        .filter(Objects::nonNull))
                .extracting(Reading::period)
                .containsExactly(hours * 3_600_000L);
    }

    @Test
    void only256EntriesAreRead() {
        String entries = IntStream.rangeClosed(1, 257)
                .mapToObj(i -> "{'type':'pages','call_count':" + i + "}")
                .collect(Collectors.joining(",", "{'7':[", "]}"));

        assertThat(percent("/7/feed", "use-case", with(MetaUsage.USE_CASES, entries)))
                .isEqualTo(256);
    }
}
