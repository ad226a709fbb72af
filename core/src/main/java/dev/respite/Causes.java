package dev.respite;

import java.util.ArrayList;
import java.util.List;

/** Cause chains, which clients and SDKs make long and sometimes circular. */
final class Causes {
    private static final int MAX_DEPTH = 16;

    private Causes() {}

    /** The exception and its causes, outermost first. */
    static List<Throwable> of(Throwable failure) {
        List<Throwable> chain = new ArrayList<>();
        for (Throwable cause = failure; cause != null && chain.size() < MAX_DEPTH; cause = cause.getCause()) {
            chain.add(cause);
        }
        return chain;
    }
}
