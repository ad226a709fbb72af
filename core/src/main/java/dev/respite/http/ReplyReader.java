package dev.respite.http;

import org.jspecify.annotations.Nullable;

/**
 * Teaches Respite one client's response or exception type. Pass it to {@code Respite.withReader} or
 * {@code Guard.Builder.reader}, or list it as a {@link java.util.ServiceLoader} service.
 */
@FunctionalInterface
public interface ReplyReader {
    /**
     * Finds the reply in what a call returned or threw. Each exception of a cause chain is offered in turn.
     *
     * @return null for a type that this reader does not know
     */
    @Nullable
    Reply read(Object outcome);
}
