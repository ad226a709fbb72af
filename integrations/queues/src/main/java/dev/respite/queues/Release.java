package dev.respite.queues;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.respite.Guard;
import dev.respite.platform.Scope;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The early end of a block. It frees the jobs that its scope held before then, and not those that have been held again
 * since. A held job's mark says both: {@code <digest of the guard and scope>@<when its run started>}.
 */
record Release(String scopeDigest, Instant heardAt) {
    static Release of(Guard guard, Scope scope) {
        return new Release(digest(guard, scope), Instant.now());
    }

    static String mark(Guard guard, Scope scope, Instant started) {
        return digest(guard, scope) + '@' + started.toEpochMilli();
    }

    static String scopeDigestIn(String mark) {
        return mark.substring(0, mark.indexOf('@'));
    }

    private static String digest(Guard guard, Scope scope) {
        return UUID.nameUUIDFromBytes((guard.name() + '\n' + scope).getBytes(UTF_8))
                .toString();
    }

    boolean frees(@Nullable String mark) {
        return mark != null
                && mark.startsWith(scopeDigest + '@')
                && Long.parseLong(mark.substring(scopeDigest.length() + 1)) <= heardAt.toEpochMilli();
    }
}
