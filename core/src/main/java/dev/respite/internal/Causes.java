package dev.respite.internal;

import dev.respite.BlockedException;
import dev.respite.limit.Block;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Cause chains, which clients and SDKs make long and sometimes circular. */
public final class Causes {
    private static final int MAX_DEPTH = 16;

    private Causes() {}

    /** The block of the first {@link BlockedException} in the chain. */
    public static @Nullable Block blockIn(Throwable failure) {
        for (Throwable cause : of(failure)) {
            if (cause instanceof BlockedException blocked) {
                return blocked.block();
            }
        }
        return null;
    }

    /** The exception and its causes, outermost first. */
    public static List<Throwable> of(Throwable failure) {
        List<Throwable> chain = new ArrayList<>();
        for (Throwable cause = failure; cause != null && chain.size() < MAX_DEPTH; cause = cause.getCause()) {
            chain.add(cause);
        }
        return chain;
    }
}
