package dev.respite;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The platform may or may not have carried out one of a job's {@link Steps}: it timed out, the server failed, or the
 * process died while it was on its way. Every later run of the job throws this at the same step, and sends nothing.
 */
public final class UnknownOutcomeException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final List<String> results;

    public UnknownOutcomeException(List<String> results, @Nullable Throwable cause) {
        super("Step " + (results.size() + 1) + " of the job may have been carried out, so it is not sent again", cause);
        this.results = List.copyOf(results);
    }

    /** The results of the steps before it. */
    public List<String> results() {
        return results;
    }
}
