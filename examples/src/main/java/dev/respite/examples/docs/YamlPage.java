package dev.respite.examples.docs;

import dev.respite.Guard;
import dev.respite.config.RespiteConfig;
import dev.respite.limit.Store;
import java.io.IOException;
import java.nio.file.Path;

/** The snippet of docs/yaml.md. */
final class YamlPage {
    private YamlPage() {}

    static Guard loaded(Store store) throws IOException {
        RespiteConfig config = RespiteConfig.load(Path.of("respite.yaml"));
        Guard github = config.guard("github").store(store).build();
        return github;
    }
}
