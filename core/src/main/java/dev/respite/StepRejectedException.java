package dev.respite;

/**
 * The platform answered one of a job's {@link Steps} with an error that is no limit, such as a dead token. Nothing was
 * changed, so the next run of the job sends that step again.
 */
public final class StepRejectedException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int status;
    private final String body;

    public StepRejectedException(int status, String body) {
        super("The platform answered a step with status " + status);
        this.status = status;
        this.body = body;
    }

    public int status() {
        return status;
    }

    /** The start of the reply's body. It is not in the message, since it may hold a token. */
    public String body() {
        return body;
    }
}
