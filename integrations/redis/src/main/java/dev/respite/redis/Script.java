package dev.respite.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.lettuce.core.codec.Base16;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;

/** A Lua script, joined from the resources beside this class. */
record Script(String source, String digest) {
    static final Script BEAT = of("common", "beat");
    static final Script SWAP = of("common", "swap");
    static final Script COUNT = of("common", "counter", "sliding", "daily", "reported", "counters");

    private static Script of(String... parts) {
        String source = Arrays.stream(parts).map(Script::read).collect(joining("\n"));
        return new Script(source, Base16.digest(source.getBytes(UTF_8)));
    }

    private static String read(String name) {
        try (InputStream in = requireNonNull(Script.class.getResourceAsStream(name + ".lua"), name)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
