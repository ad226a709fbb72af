package dev.respite.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.lettuce.core.codec.Base16;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** A script from the resources beside this class, and the digest by which Redis knows it. */
record Lua(String source, String digest) {
    static final Lua SWAP_ROWS = of("swap-rows.lua");
    static final Lua READ_CHANGES = of("read-changes.lua");

    private static Lua of(String name) {
        String source = read("change-log.lua") + read(name);
        return new Lua(source, Base16.digest(source.getBytes(UTF_8)));
    }

    private static String read(String name) {
        try (InputStream in = requireNonNull(Lua.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
