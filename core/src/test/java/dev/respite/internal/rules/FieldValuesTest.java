package dev.respite.internal.rules;

import static dev.respite.platform.Kind.WAIT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.Scenario;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A value in a body is found however the server writes it. */
class FieldValuesTest extends Scenario {
    private static final ReplyField VALUE = ReplyField.json("value");

    private static boolean shows(Condition signal, String json) {
        PlatformSpec platform = new TableBuilder("p")
                .rules(RuleSpec.of("rule", WAIT).when(signal))
                .build();
        return platform.stateless
                .read(ITEMS, reply(400, "{'before':'x','value':" + json + "}"), START.toEpochMilli())
                .refused();
    }

    @ParameterizedTest
    @ValueSource(strings = {"%d", "%d.0", "'%d'", "' %d '", "'%d.00'", "'%03d'", "[7,%d]"})
    void aNumberIsFoundHoweverItIsWritten(String form) {
        assertThat(LongStream.of(0, 4, 9, 90, -1, 80_004, 9_000_000_000L))
                .allMatch(number -> shows(VALUE.is(number), form.formatted(number)))
                .noneMatch(number -> shows(VALUE.is(number), form.formatted(number + 1)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"'%s'", "' %s'", "'%s\\n'", "['other','%s']"})
    void aWordIsFoundInAnyCaseAndSpacing(String form) {
        for (List<String> pair : List.of(
                List.of("Slow", "sLOW"),
                List.of("été", "ÉTÉ"),
                List.of("4x", "4X"),
                List.of("-", "-"),
                List.of("", ""))) {
            assertThat(shows(VALUE.is(pair.get(0)), form.formatted(pair.get(1))))
                    .isTrue();
            assertThat(shows(VALUE.is(pair.get(0)), form.formatted("z" + pair.get(1))))
                    .isFalse();
        }
    }

    @Test
    void anEndingIsFoundAfterAnyStart() {
        assertThat(shows(VALUE.endsWith("/cap"), "'https:\\/\\/host\\/cap '")).isTrue();
        assertThat(shows(VALUE.endsWith("/cap"), "'2/cap'")).isTrue();
        assertThat(shows(VALUE.endsWith("/cap"), "'/handicap'")).isFalse();
    }

    @Test
    void valuesThatNoRuleWantsDoNotCrowdOutOneThatItDoes() {
        assertThat(shows(VALUE.is("slow"), "[" + "'a',".repeat(300) + "'slow']"))
                .isTrue();
    }
}
