package dev.respite.platform;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Who is blocked, and from what.
 *
 * @param account one account's id (empty for calls that name none), or null for the whole app or a tenant
 * @param bucket {@link #EVERYTHING}, a route such as {@code GET /2/tweets/:id}, or a group such as {@code units}
 * @param tenant one tenant's id, or null
 */
public record Scope(
        @Nullable String account, String bucket, @Nullable String tenant) implements Serializable {
    /** The bucket of all calls. */
    public static final String EVERYTHING = "*";

    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}\"\\\\]");

    public Scope {
        requireNonNull(bucket, "bucket");
        if (account != null && tenant != null) {
            throw new IllegalArgumentException("A scope is an account's or a tenant's, not both");
        }
    }

    /** An account's scope, or with null the app's. */
    public Scope(@Nullable String account, String bucket) {
        this(account, bucket, null);
    }

    /** Every call of the app. */
    public static Scope app() {
        return new Scope(null, EVERYTHING);
    }

    /** Every call of one account. */
    public static Scope account(String id) {
        return new Scope(requireNonNull(id, "id"), EVERYTHING);
    }

    /** Every call of one tenant, whatever its account. */
    public static Scope tenant(String id) {
        return new Scope(null, EVERYTHING, requireNonNull(id, "id"));
    }

    /** The same owner, narrowed to one bucket. */
    public Scope bucket(String name) {
        return new Scope(account, name, tenant);
    }

    public boolean isAppWide() {
        return account == null && tenant == null;
    }

    /** One line, whatever the account's id holds. */
    @Override
    public String toString() {
        String owner = account == null ? "app" : account.isEmpty() ? "account" : "account \"" + escape(account) + '"';
        owner = tenant == null ? owner : "tenant \"" + escape(tenant) + '"';
        return owner + ", " + (bucket.equals(EVERYTHING) ? "all calls" : escape(bucket));
    }

    private static String escape(String text) {
        return UNPRINTABLE
                .matcher(text)
                .replaceAll(found -> "\\\\u%04x".formatted(found.group().codePointAt(0)));
    }
}
