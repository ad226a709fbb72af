package dev.respite.platform;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Who is blocked, and from what.
 *
 * @param account one account's id (empty for calls that name none), or null for the whole app
 * @param bucket {@link #EVERYTHING}, a route such as {@code GET /2/tweets/:id}, or a group such as {@code units}
 */
public record Scope(@Nullable String account, String bucket) implements Serializable {
    /** The bucket of all calls. */
    public static final String EVERYTHING = "*";

    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}\"\\\\]");

    public Scope {
        requireNonNull(bucket, "bucket");
    }

    /** Every call of the app. */
    public static Scope app() {
        return new Scope(null, EVERYTHING);
    }

    /** Every call of one account. */
    public static Scope account(String id) {
        return new Scope(requireNonNull(id, "id"), EVERYTHING);
    }

    /** The same owner, narrowed to one bucket. */
    public Scope bucket(String name) {
        return new Scope(account, name);
    }

    public boolean isAppWide() {
        return account == null;
    }

    /** One line, whatever the account's id holds. */
    @Override
    public String toString() {
        String owner = account == null ? "app" : account.isEmpty() ? "account" : "account \"" + escape(account) + '"';
        return owner + ", " + (bucket.equals(EVERYTHING) ? "all calls" : escape(bucket));
    }

    private static String escape(String text) {
        return UNPRINTABLE
                .matcher(text)
                .replaceAll(found -> "\\\\u%04x".formatted(found.group().codePointAt(0)));
    }
}
