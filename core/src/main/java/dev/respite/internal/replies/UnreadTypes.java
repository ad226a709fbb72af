package dev.respite.internal.replies;

import dev.respite.BlockedException;
import dev.respite.PartlySentException;
import dev.respite.internal.Causes;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells the types that may hide a refusal from the user's own values, and warns of each once. A refusal in a type that
 * no reader knows passes for a success, and nothing else would show that.
 */
final class UnreadTypes {
    private static final Logger LOG = LoggerFactory.getLogger("dev.respite.Guard");

    private static final Set<String> STATUS_GETTERS =
            Set.of("status", "getStatus", "statusCode", "getStatusCode", "getResponseCode");

    /** Failures that say that no reply came, or that Respite has dealt with it. */
    private static final List<Class<?>> WITHOUT_REPLY = List.of(
            IOException.class,
            TimeoutException.class,
            InterruptedException.class,
            CancellationException.class,
            BlockedException.class,
            PartlySentException.class);

    private record Known(boolean isResponse, AtomicBoolean warned) {}

    private static final ClassValue<Known> TYPES = new ClassValue<>() {
        @Override
        protected Known computeValue(Class<?> type) {
            return new Known(isNamedResponse(type) || hasStatus(type), new AtomicBoolean());
        }
    };

    private UnreadTypes() {}

    static boolean warnIfSuspect(Object outcome) {
        Class<?> type = outcome instanceof Throwable failure ? suspectIn(failure) : ifResponse(outcome.getClass());
        if (type != null && TYPES.get(type).warned().compareAndSet(false, true)) {
            LOG.warn(
                    "Respite cannot read {}, so a refusal that comes as one starts no block and is not retried. If it"
                            + " can carry the platform's reply, guard the HTTP client underneath, return a Reply from"
                            + " the lambda, or add a ReplyReader. See docs/clients.md.",
                    type.getName());
        }
        return type != null;
    }

    private static @Nullable Class<?> ifResponse(Class<?> type) {
        return TYPES.get(type).isResponse() ? type : null;
    }

    /** An exception with a status, else the first that is more than one of the JDK's wrappers. */
    private static @Nullable Class<?> suspectIn(Throwable failure) {
        List<Class<?>> chain =
                Causes.of(failure).stream().<Class<?>>map(Object::getClass).toList();
        // From the root, since an SDK also wraps a dropped connection in its exception that has a status.
        for (int i = chain.size() - 1; i >= 0; i--) {
            if (TYPES.get(chain.get(i)).isResponse()) {
                return chain.get(i);
            }
            if (isWithoutReply(chain.get(i))) {
                return null;
            }
        }
        return chain.stream()
                .filter(type -> !type.getName().startsWith("java."))
                .findFirst()
                .orElse(failure.getClass());
    }

    /** Netty's timeouts, among others, extend no type of the JDK that says what they are. */
    private static boolean isWithoutReply(Class<?> type) {
        return !Exception.class.isAssignableFrom(type)
                || WITHOUT_REPLY.stream().anyMatch(known -> known.isAssignableFrom(type))
                || type.getName().endsWith("TimeoutException")
                || type.getName().startsWith("io.github.resilience4j.")
                || type.getPackageName().startsWith(Causes.class.getPackageName());
    }

    private static boolean isNamedResponse(@Nullable Class<?> type) {
        return type != null
                && (type.getName().endsWith("Response")
                        || isNamedResponse(type.getSuperclass())
                        || Stream.of(type.getInterfaces()).anyMatch(UnreadTypes::isNamedResponse));
    }

    private static boolean hasStatus(Class<?> type) {
        try {
            return Arrays.stream(type.getMethods()).anyMatch(UnreadTypes::isStatusGetter);
        } catch (LinkageError e) {
            // A method names a class of an optional dependency that is absent.
            return false;
        }
    }

    /** A status that is text or an enum of the user's, such as a post's {@code PUBLISHED}, is none of HTTP's. */
    private static boolean isStatusGetter(Method method) {
        Class<?> result = method.getReturnType();
        return method.getParameterCount() == 0
                && STATUS_GETTERS.contains(method.getName())
                && (result == int.class
                        || result == Integer.class
                        || result.getName().contains("Http"));
    }
}
