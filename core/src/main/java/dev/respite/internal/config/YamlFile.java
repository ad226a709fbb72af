package dev.respite.internal.config;

import dev.respite.config.InvalidConfigException;
import dev.respite.platform.Platform;
import java.io.ByteArrayInputStream;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Tag;

/** Reads the {@code respite} section of a YAML file. Only this class needs SnakeYAML. */
public final class YamlFile {
    /** Keys for the starter, which makes the store. In plain Java the caller gives one to the builder. */
    private static final List<String> STARTER_KEYS = List.of("store", "redis", "jdbc");

    /** The keys under {@code respite} that need no Spring. */
    public record Section(Map<String, AppEntry> apps, Map<String, PlatformEntry> platforms) {
        public Section {
            apps = Spelling.distinct(apps);
            platforms = Spelling.distinct(platforms);
        }
    }

    private YamlFile() {}

    public static AppCatalog read(byte[] yaml, Stream<Platform> own) {
        KeyTree root = new KeyTree("");
        try {
            for (Object document : parser().loadAll(new ByteArrayInputStream(yaml))) {
                if (document instanceof Map && !isForAProfile(document)) {
                    root.merge(document);
                }
            }
        } catch (YAMLException e) {
            throw new InvalidConfigException("Invalid YAML" + describe(e));
        }
        Key key = new Key("respite");
        KeyTree respite = root.child(key.name());
        if (respite.children().isEmpty()) {
            throw key.invalid("It is missing. Put apps and platforms under it");
        }
        STARTER_KEYS.forEach(respite::remove);
        Section section = RecordBinder.bind(key, Section.class, respite);
        return new AppCatalog(section.apps(), section.platforms(), own);
    }

    private static boolean isForAProfile(Object document) {
        KeyTree tree = new KeyTree("");
        tree.merge(document);
        return !tree.child("spring").child("config").child("activate").isEmpty();
    }

    /** The exception's own message quotes the line, which may hold a password. */
    private static String describe(YAMLException e) {
        if (e instanceof MarkedYAMLException marked && marked.getProblemMark() != null) {
            Mark at = marked.getProblemMark();
            return " at line " + (at.getLine() + 1) + ", column " + (at.getColumn() + 1) + ": " + marked.getProblem();
        }
        return ": " + (e.getCause() instanceof CharacterCodingException ? "save the file as UTF-8" : e.getMessage());
    }

    /** As Spring Boot sets it up: a key given twice is an error, and what looks like a date stays text. */
    private static Yaml parser() {
        LoaderOptions options = new LoaderOptions();
        options.setAllowDuplicateKeys(false);
        return new Yaml(new SafeConstructor(options) {
            {
                yamlConstructors.put(Tag.TIMESTAMP, new ConstructYamlStr());
            }
        });
    }
}
