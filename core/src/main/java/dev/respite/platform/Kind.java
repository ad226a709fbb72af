package dev.respite.platform;

/** What a limit asks of the caller. */
public enum Kind {
    /** A rate limit: wait, then send the call again. */
    WAIT,
    /** A cap, or a block that calling prolongs: never retried in place. */
    STOP
}
