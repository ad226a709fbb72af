package dev.respite.internal;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs a fault that must not reach the caller. Its message is left out, since it may hold a token. */
public final class Faults {
    private static final Logger LOG = LoggerFactory.getLogger("dev.respite.Guard");

    private Faults() {}

    public static void log(String where, Throwable fault) {
        LOG.warn("Ignored a fault in {}", where, withoutMessage(fault));
    }

    /** A stand-in with the original's class name and stack trace. */
    public static Throwable withoutMessage(Throwable original) {
        Throwable standIn = new StandIn(original.getClass().getName());
        standIn.setStackTrace(original.getStackTrace());
        return standIn;
    }

    /** A type of its own, so that it is not taken for an exception of the user's that no reader knows. */
    private static final class StandIn extends RuntimeException {
        private static final long serialVersionUID = 1L;

        StandIn(String className) {
            super(className);
        }
    }
}
