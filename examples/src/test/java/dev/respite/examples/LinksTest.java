package dev.respite.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LinksTest {
    @ParameterizedTest(name = "{0}")
    @MethodSource("dev.respite.examples.Page#manual")
    void everyRelativeLinkLeadsToAFileAndAHeading(Page page) {
        assertThat(Page.find("\\]\\(([^)\\s]+)", prose(page).replaceAll("`[^`\\n]*`", "")))
                .filteredOn(link -> !resolves(page, URI.create(link)))
                .as("broken links of %s", page)
                .isEmpty();
    }

    private static boolean resolves(Page page, URI link) {
        if (link.isAbsolute()) {
            return true;
        }
        Path target = link.getPath().isEmpty() ? page.path() : page.path().resolveSibling(link.getPath());
        boolean toHeading = link.getFragment() != null && target.toString().endsWith(".md");
        return Files.exists(target) && (!toHeading || anchors(new Page(target)).contains(link.getFragment()));
    }

    /** As GitHub makes them from headings. */
    private static List<String> anchors(Page page) {
        return Page.find("(?m)^#+ +(.+)$", prose(page)).stream()
                .map(heading -> heading.strip()
                        .toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\p{L}\\p{N}_ -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    private static String prose(Page page) {
        return page.text().replaceAll("(?ms)^ *```.*?^ *```", "");
    }
}
