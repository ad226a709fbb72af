package dev.respite.internal.resilience4j;

/** Stands for a refused call in a Retry's events, in place of a reply or an exception that may hold a token. */
final class RefusedCall extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Negative if no retry follows. */
    final long waitMillis;

    RefusedCall(String message, long waitMillis) {
        super(message, null, false, false);
        this.waitMillis = waitMillis;
    }
}
