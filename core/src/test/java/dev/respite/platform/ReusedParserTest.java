package dev.respite.platform;

import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.Scenario;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReusedParserTest extends Scenario {
    private static List<String> rules(String body) {
        return Platforms.META.read(FEED, reply(400, body), START).limits().stream()
                .map(Limit::rule)
                .toList();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "<html>",
                "7",
                "'text",
                "{'error':{}",
                "{'error':{} oops",
                "[[] oops",
                "{} {'error':{'code':4}}"
            })
    void nothingOfOneBodyReachesTheNext(String earlier) {
        for (int i = 0; i < 3; i++) {
            assertThat(rules(earlier)).isEmpty();
            assertThat(rules("{'error':{'code':17}}")).containsExactly("meta.user-limit");
        }
    }
}
