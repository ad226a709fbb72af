package dev.respite.examples;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.platform.Budget;
import dev.respite.platform.Platform;
import dev.respite.platform.Platforms;
import dev.respite.platform.Rule;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PlatformPagesTest {
    private static final String FIRST_CELL = "(?m)^\\| `([^`]+)` \\|";

    static List<Platform> platforms() {
        return Platforms.all();
    }

    @Test
    void thereIsOnePageAPlatform() throws IOException {
        assertThat(Page.under("docs/platforms", "**.md"))
                .containsExactlyInAnyOrderElementsOf(
                        platforms().stream().map(PlatformPagesTest::page).toList());
    }

    @ParameterizedTest
    @MethodSource("platforms")
    void itsRulesAreListed(Platform platform) {
        List<String> shared = Page.find(FIRST_CELL, section(Platforms.HTTP, "Shared rules"));
        List<String> own = Page.find(FIRST_CELL, section(platform, "Rules"));

        assertThat(ids(platform)).containsAll(shared);
        assertThat(own)
                .containsExactlyInAnyOrderElementsOf(ids(platform).stream()
                        .filter(id -> !shared.contains(id))
                        .toList());
    }

    @ParameterizedTest
    @MethodSource("platforms")
    void itsBudgetsAreListed(Platform platform) {
        assertThat(Page.find(FIRST_CELL, section(platform, "Budgets")))
                .containsExactlyInAnyOrderElementsOf(
                        platform.budgets().stream().map(Budget::name).toList());
    }

    @ParameterizedTest
    @MethodSource("platforms")
    void itNamesNoRuleThatDoesNotExist(Platform platform) {
        String names = platforms().stream().map(Platform::name).collect(joining("|"));
        assertThat(Page.find(
                        "`((?:" + names + ")\\.(?!com`)[a-z0-9-]+)`",
                        page(platform).text()))
                .isSubsetOf(ids(platform));
    }

    @ParameterizedTest
    @MethodSource("platforms")
    void itsHostsAreRecognised(Platform platform) {
        for (String host : Page.find("`([a-z][a-z-]*\\.[a-z./-]+)`", section(platform, "Hosts"))) {
            assertThat(Platforms.of(URI.create("https://" + host))).as(host).isSameAs(platform);
        }
    }

    private static List<String> ids(Platform platform) {
        return platform.rules().stream().map(Rule::id).toList();
    }

    private static Page page(Platform platform) {
        return new Page(Run.ROOT.resolve("docs/platforms/" + platform.name() + ".md"));
    }

    private static String section(Platform platform, String heading) {
        List<String> found = Page.find(
                "(?ms)^## " + heading + "$(.*?)(?=^## |\\z)", page(platform).text());
        assertThat(found).as("the section %s of %s", heading, page(platform)).hasSize(1);
        return found.get(0);
    }
}
