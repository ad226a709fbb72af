package dev.respite.internal.replies;

import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.http.Reply;
import dev.respite.http.ReplyReader;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Public, since a service must be. */
public class RepliesTest {
    public static final class Broken implements ReplyReader {
        public Broken() {
            throw new NoClassDefFoundError("its/Client");
        }

        @Override
        public Reply read(Object outcome) {
            throw new AssertionError();
        }
    }

    public static final class OfNumbers implements ReplyReader {
        @Override
        public Reply read(Object outcome) {
            return outcome instanceof Integer status ? Reply.of(status, Map.of(), "") : null;
        }
    }

    @Test
    void readersThatFailToLoadTakeNoOtherWithThem(@TempDir Path folder) throws Exception {
        Path services = Files.createDirectories(folder.resolve("META-INF/services"));
        Files.write(
                services.resolve(ReplyReader.class.getName()),
                List.of("no.such.Reader", Broken.class.getName(), "java.lang.String", OfNumbers.class.getName()));

        try (var loader = new URLClassLoader(
                new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
            assertThat(Replies.load(loader).find(429).status()).isEqualTo(429);
        }
    }
}
