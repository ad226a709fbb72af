package dev.respite.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Makes every change to the API show in a diff. It reads the classes that the rest of the build has compiled. */
class PublicApiTest {
    @ParameterizedTest(name = "{0}")
    @MethodSource("dev.respite.api.PublishedModule#all")
    void theApiIsAsListed(PublishedModule module) throws IOException {
        Path list = Path.of(module.artifact() + ".txt");
        List<String> api = module.api();
        if (Boolean.getBoolean("api.update")) {
            Files.writeString(list, String.join("\n", api) + "\n");
        }

        assertThat(Files.exists(list) ? Files.readAllLines(list) : List.<String>of())
                .as("api/%s. If you mean to change the API, run api/update", list)
                .isNotEmpty()
                .containsExactlyElementsOf(api);
        assertThat(api).as("signatures that name an internal type").noneMatch(line -> line.contains(".internal."));
    }
}
