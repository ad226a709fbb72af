package dev.respite.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.respite.GuardBuilder;
import dev.respite.internal.config.AppCatalog;
import dev.respite.internal.config.Spelling;
import dev.respite.internal.config.YamlFile;
import dev.respite.platform.Platform;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Apps, rules and platforms from YAML, with the Spring Boot starter's keys under {@code respite.apps} and
 * {@code respite.platforms}. It needs the dependency {@code org.yaml:snakeyaml}.
 *
 * <pre>{@code
 * RespiteConfig config = RespiteConfig.load(Path.of("respite.yaml"));
 * Guard github = config.guard("github").store(store).build();
 * }</pre>
 */
public final class RespiteConfig {
    private final AppCatalog apps;

    private RespiteConfig(byte[] yaml, Platform... own) {
        requireSnakeYaml();
        apps = YamlFile.read(yaml, Stream.of(own));
        // So that a bad value is found now, and not when its app is first used.
        for (String app : apps.names()) {
            apps.guard(app);
            apps.hosts(app);
        }
    }

    /**
     * Reads a file, which may be a whole {@code application.yaml}.
     *
     * @param own platforms built in Java that the file may name
     * @throws InvalidConfigException for an unknown key or a bad value
     */
    public static RespiteConfig load(Path file, Platform... own) throws IOException {
        return new RespiteConfig(Files.readAllBytes(file), own);
    }

    /** As {@link #load}, from text. */
    public static RespiteConfig parse(String yaml, Platform... own) {
        return new RespiteConfig(yaml.getBytes(UTF_8), own);
    }

    /** The names under {@code respite.apps}. */
    public Set<String> apps() {
        return apps.names();
    }

    /** A new builder with the app's name, platform and settings. Its store is in memory until you give it another. */
    public GuardBuilder guard(String app) {
        return apps.guard(Spelling.find(apps(), app)
                .orElseThrow(() -> new IllegalArgumentException("Unknown app '" + app + "'. Valid values: "
                        + (apps().isEmpty() ? "none" : String.join(", ", apps())))));
    }

    /** A platform that the file defines, or a built-in one with the file's changes. */
    public Platform platform(String name) {
        return apps.platformNamed(name);
    }

    private static void requireSnakeYaml() {
        try {
            Class.forName("org.yaml.snakeyaml.Yaml");
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException(
                    "Reading YAML needs the dependency org.yaml:snakeyaml, 2.0 or later, and in a module 'requires org.yaml.snakeyaml'",
                    e);
        }
    }
}
