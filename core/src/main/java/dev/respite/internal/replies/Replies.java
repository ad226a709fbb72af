package dev.respite.internal.replies;

import dev.respite.http.Reply;
import dev.respite.http.ReplyReader;
import dev.respite.internal.Causes;
import dev.respite.internal.Faults;
import dev.respite.internal.jdk.JdkReader;
import dev.respite.internal.jdk.UrlConnectionReader;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the reply in whatever a call returned or threw. */
public final class Replies {
    private static final Logger LOG = LoggerFactory.getLogger("dev.respite.Guard");

    public static final Replies INSTALLED = load(Replies.class.getClassLoader());

    /** A class path that cannot be listed fails again each time that it is asked for the next service. */
    private static final int MAX_FAULTS = 100;

    private final List<ReplyReader> readers;

    private Replies(List<ReplyReader> readers) {
        this.readers = List.copyOf(readers);
    }

    /** The readers that a class loader lists as services, and the JDK's. One that fails to load is left out. */
    static Replies load(@Nullable ClassLoader loader) {
        List<ReplyReader> readers = new ArrayList<>();
        Iterator<ReplyReader> services =
                ServiceLoader.load(ReplyReader.class, loader).iterator();
        for (int faults = 0; faults < MAX_FAULTS; faults++) {
            try {
                services.forEachRemaining(readers::add);
                break;
            } catch (ServiceConfigurationError | LinkageError e) {
                // The message names the class, and nothing that was sent or received.
                LOG.warn("Left out a ReplyReader that failed to load", e);
            }
        }
        readers.add(new JdkReader());
        readers.add(new UrlConnectionReader());
        return new Replies(readers);
    }

    /** These readers, after one of the user's. */
    public Replies with(ReplyReader reader) {
        List<ReplyReader> more = new ArrayList<>(readers);
        more.add(0, reader);
        return new Replies(more);
    }

    /** The reply in a result or in any cause of an exception, or null if no reader knows its type. */
    public @Nullable Reply find(@Nullable Object outcome) {
        if (outcome instanceof Reply reply) {
            return reply;
        }
        if (!(outcome instanceof Throwable failure)) {
            return outcome == null ? null : read(outcome);
        }
        for (Throwable cause : Causes.of(failure)) {
            Reply reply = read(cause);
            if (reply != null) {
                return reply;
            }
        }
        return null;
    }

    /**
     * Warns, once for each class, of an outcome in which {@link #find} found nothing although it may hold a refusal.
     *
     * @return whether it is such an outcome, and not a value of the user's own or a failure without a reply
     */
    public boolean warnIfUnread(@Nullable Object outcome) {
        return outcome != null && UnreadTypes.warnIfSuspect(outcome);
    }

    /** As {@link #find}, for a caller that has no listener to tell of an unread type. */
    public @Nullable Reply findOrWarn(@Nullable Object outcome) {
        Reply reply = find(outcome);
        if (reply == null) {
            warnIfUnread(outcome);
        }
        return reply;
    }

    /** Whether a lambda's outcome is the one that a guarded client inside it has judged, or that client's copy of it. */
    @SuppressWarnings("ReferenceEquality")
    public static boolean isSame(@Nullable Object outcome, @Nullable Object judged) {
        Object original = JdkReader.originalOf(outcome);
        return outcome == judged || (original != null && isSame(original, judged));
    }

    private @Nullable Reply read(Object outcome) {
        for (int i = 0; i < readers.size(); i++) {
            try {
                Reply reply = readers.get(i).read(outcome);
                if (reply != null) {
                    return reply;
                }
            } catch (Throwable e) {
                Faults.log("a ReplyReader", e);
            }
        }
        return null;
    }
}
