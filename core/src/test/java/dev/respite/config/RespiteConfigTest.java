package dev.respite.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.respite.Guard;
import dev.respite.http.Call;
import dev.respite.platform.Budget;
import dev.respite.platform.Platform;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The starter's YamlRulesTest runs every key of a rule through this reader too. */
class RespiteConfigTest {
    private static final Call VIDEOS = Call.of("GET", "https://www.googleapis.com/youtube/v3/videos");

    private static long admitted(RespiteConfig config) {
        Guard guard = config.guard("my-videos").build();
        return IntStream.range(0, 20)
                .filter(i -> guard.attempt(VIDEOS, () -> "ok").isRight())
                .count();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "respite: { apps: { my-videos: { platform: youtube, budgets: { units: 7 } } } }",
                "RESPITE.Apps.My_Videos: { Platform: ' You-Tube ', budgets.UNITS: '7', maxWait: 2 minutes }",
                "respite.apps.my-videos: { platform: youtube, budgets.units: '${RESPITE_TEST_UNSET:7}' }",
                "shared: &app { platform: youtube }\nrespite.apps.my-videos: { <<: *app, budgets.units: 7 }",
                "respite.apps.my-videos: { platform: youtube, budgets.units: 1 }\n---\nrespite.apps.my-videos.budgets.units: 7\n---",
                "respite: { store: redis, redis.prefix: a, apps.my-videos: { platform: youtube, budgets.units: 7 } }\n---\n"
                        + "spring.config.activate.on-profile: test\nrespite.apps.my-videos.budgets.units: 1"
            })
    void everySpellingMakesTheSameGuard(String yaml) {
        assertThat(admitted(RespiteConfig.parse(yaml))).isEqualTo(7);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void aFileFromWindowsIsRead(String charset, @TempDir Path folder) throws IOException {
        String yaml = "\uFEFFrespite.apps.my-videos:\r\n  platform: youtube\r\n  budgets.units: 7\r\n";
        Path file = Files.writeString(folder.resolve("respite.yaml"), yaml, Charset.forName(charset));
        assertThat(admitted(RespiteConfig.load(file))).isEqualTo(7);
    }

    @Test
    void anAppCanNameAPlatformBuiltInJava() {
        Platform own = Platform.builder("own").build().with(Budget.sliding("calls", 3, Duration.ofDays(1)));
        assertThat(admitted(RespiteConfig.parse("respite.apps.my-videos.platform: own", own)))
                .isEqualTo(3);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            apps: { a: { platform: x } }                         | 'respite': It is missing
            respite.app.a.platform: x                            | 'respite.app': Unknown key. Valid keys: apps, platforms
            respite.apps.a: x                                    | 'respite.apps.a': It takes keys
            respite.apps.a:                                      | 'respite.apps.a': It is missing
            respite.apps.a.platform: twiter                      | 'respite.apps.a.platform': Unknown platform
            respite.apps.a.platform: ${RESPITE_TEST_UNSET}       | the variable RESPITE_TEST_UNSET
            respite.apps.a: { platform: x, max-wait: 30 }        | 'respite.apps.a.max-wait': '30' is not a duration
            respite.apps.a: { platform: x, hosts: a b }          | 'respite.apps.a.hosts'
            respite.apps.a: { platform: x, platform: meta }      | at line 1, column 32: found duplicate key platform
            { password: canary, respite: [ }                     | Invalid YAML at line 1
            respite: &self { apps: *self }                       | contains itself
            respite: !!java.io.File [a]                          | Invalid YAML at line 1
            """)
    void anErrorNamesItsCause(String yaml, String message) {
        assertThatThrownBy(() -> RespiteConfig.parse(yaml))
                .isInstanceOf(InvalidConfigException.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("canary")
                .hasNoCause();
    }

    @Test
    void anUnknownAppListsTheOthers() {
        RespiteConfig config = RespiteConfig.parse("respite.apps.a.platform: x");
        assertThatThrownBy(() -> config.guard("b")).hasMessage("Unknown app 'b'. Valid values: a");
    }
}
