package dev.respite.examples;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The docs show only Java and Kotlin that compiles. */
class SnippetsTest {
    @ParameterizedTest(name = "{0}")
    @MethodSource("dev.respite.examples.Page#manual")
    void everySnippetStandsInAnExample(Page page) throws IOException {
        List<String> sources = Page.under("examples", "**/src/main/**.{java,kt}").stream()
                .map(source -> lines(source.text()))
                .toList();

        assertThat(Page.find("(?ms)^ *```(?:java|kotlin)\\h*$(.*?)^ *```", page.text()))
                .filteredOn(snippet -> sources.stream().noneMatch(source -> source.contains(lines(snippet))))
                .as("snippets of %s whose lines do not stand together in a source under examples", page)
                .isEmpty();
    }

    /** Whole lines, without indentation, imports and empty lines. */
    private static String lines(String code) {
        return code.lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty() && !line.startsWith("import "))
                .map(line -> line + "\n")
                .collect(joining("", "\n", ""));
    }
}
