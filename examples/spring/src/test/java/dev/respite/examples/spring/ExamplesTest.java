package dev.respite.examples.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.respite.testkit.LoopbackServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.web.client.RestClient;

class ExamplesTest {
    @Test
    void gitHubsLimitsFitInTwentyLinesAndHold() throws IOException {
        Path yaml = Path.of("src/main/resources/github.yaml");
        assertThat(Files.readAllLines(yaml)).hasSizeLessThan(20);
        assertThat(Files.readString(Path.of("../../docs/yaml.md"))).contains(Files.readString(yaml));

        List<String> lines = new ArrayList<>();
        new GitHubExample().run(line -> lines.add(line.replaceAll(" +", " ")));

        assertThat(lines)
                .filteredOn(line -> line.contains(" GET "))
                .containsExactly(
                        "alice GET /user 200 OK",
                        "alice GET /user 200 OK",
                        "alice GET /user not sent: github.core until 2026-03-10T16:00:00Z",
                        "bob GET /user refused: github.primary until 2026-03-10T16:00:00Z",
                        "bob GET /user not sent: github.core until 2026-03-10T16:00:00Z",
                        "carol GET /search/issues refused: github.secondary until 2026-03-10T15:01:00Z",
                        "carol GET /user not sent: github.secondary until 2026-03-10T15:01:00Z",
                        "alice GET /user 200 OK",
                        "bob GET /user 200 OK",
                        "carol GET /user 200 OK");
    }

    @Test
    void theWebApplicationPostsAndKeepsItsBudget() {
        try (ConfigurableApplicationContext context = SpringExample.start()) {
            RestClient client = RestClient.create(SpringExample.address(context));
            assertThat(client.post().uri("/posts/alice").retrieve().body(String.class))
                    .contains("id");
            IntStream.range(0, 3)
                    .forEach(i -> client.get().uri("/videos").retrieve().toBodilessEntity());
            assertThatThrownBy(() -> client.get().uri("/videos").retrieve().toBodilessEntity())
                    .hasMessageContaining("budget.units");
            assertThat(context.getBean("youTube", LoopbackServer.class).requests())
                    .isEqualTo(3);
        }
    }
}
