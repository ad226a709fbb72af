package dev.respite.config;

/** Says which key is wrong and what would be valid. It has no cause, since a cause's message may repeat a password. */
public final class InvalidConfigException extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    public InvalidConfigException(String message) {
        super(message);
    }
}
