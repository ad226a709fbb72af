package dev.respite.http;

import static java.util.Objects.requireNonNull;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Describes one request: what it asks for, and for which account. Immutable and reusable. */
public final class Call {
    private static final int MAX_ID_LENGTH = 512;
    private static final Pattern METHOD = Pattern.compile("[A-Z][A-Z_-]{0,31}");

    private final Target target;
    private final String account;
    private final String job;
    private final String tenant;
    private final int cost;
    private final boolean background;
    private final boolean oneShot;

    private Call(
            Target target, String account, String job, String tenant, int cost, boolean background, boolean oneShot) {
        this.target = target;
        this.account = account;
        this.job = job;
        this.tenant = tenant;
        this.cost = cost;
        this.background = background;
        this.oneShot = oneShot;
    }

    /** A call with no account. All such calls count as one account of their own. */
    public static Call of(String method, URI uri) {
        return new Call(new Target(normalize(method), requireNonNull(uri, "uri")), "", "", "", -1, false, false);
    }

    /** As {@link #of(String, URI)}. */
    public static Call of(String method, String uri) {
        try {
            return of(method, new URI(uri.strip()));
        } catch (URISyntaxException e) {
            // The exception's own message repeats the URI, and so any token in it.
            throw new IllegalArgumentException("Not a URI: " + e.getReason() + " at index " + e.getIndex());
        }
    }

    private static String normalize(String method) {
        if (method.equals("GET") || method.equals("POST")) {
            return method;
        }
        String upper = method.strip().toUpperCase(Locale.ROOT);
        if (!METHOD.matcher(upper).matches()) {
            throw new IllegalArgumentException("The method must be one word, such as GET or POST");
        }
        return upper;
    }

    /** This call on behalf of an account. The id appears in logs and store keys, so never pass a token. */
    public Call account(String id) {
        return new Call(target, checkId("An account", id), job, tenant, cost, background, oneShot);
    }

    private static String checkId(String whose, String id) {
        if (id.isBlank() || id.length() > MAX_ID_LENGTH) {
            throw new IllegalArgumentException(
                    whose + " id must not be blank or longer than " + MAX_ID_LENGTH + " characters");
        }
        return id;
    }

    /** This call as part of a job. If it is held back, the job books a turn, and keeps it when it asks again. */
    public Call job(String id) {
        return new Call(target, account, checkId("A job", id), tenant, cost, background, oneShot);
    }

    /** The job's id, or an empty string. */
    public String job() {
        return job;
    }

    /** This call on behalf of a customer, who shares each app-wide limit fairly with the other tenants. */
    public Call tenant(String id) {
        return new Call(target, account, job, checkId("A tenant", id), cost, background, oneShot);
    }

    /** The tenant's id, or an empty string. */
    public String tenant() {
        return tenant;
    }

    /** The account's id, or an empty string. */
    public String account() {
        return account;
    }

    /**
     * This call with a digest of its token as the account, unless it has an account or carries no token.
     *
     * @param authorization the request's {@code Authorization} header, if it has one
     */
    public Call accountFromToken(@Nullable String authorization) {
        String token = account.isEmpty() ? Tokens.find(target.uri, authorization) : null;
        return token == null ? this : account(Tokens.ACCOUNT_PREFIX + Tokens.digest(token));
    }

    /** Whether the caller named the account, as opposed to leaving it out or to the token's digest. */
    public boolean hasNamedAccount() {
        return !account.isEmpty() && !account.startsWith(Tokens.ACCOUNT_PREFIX);
    }

    /** This call at a price other than the platform's usual one, in the units of its budgets. */
    public Call cost(int units) {
        if (units < 0) {
            throw new IllegalArgumentException("A cost must not be negative: " + units);
        }
        return new Call(target, account, job, tenant, units, background, oneShot);
    }

    /** The price given to {@link #cost(int)}. */
    public OptionalInt cost() {
        return cost < 0 ? OptionalInt.empty() : OptionalInt.of(cost);
    }

    /** This call at low priority: it leaves a reserve of every budget to the other calls. */
    public Call background() {
        return new Call(target, account, job, tenant, cost, true, oneShot);
    }

    public boolean isBackground() {
        return background;
    }

    /** This call with a body that can be sent only once: it may wait its turn, but a refusal is never retried. */
    public Call oneShot() {
        return new Call(target, account, job, tenant, cost, background, true);
    }

    public boolean isOneShot() {
        return oneShot;
    }

    /** The method, in upper case. */
    public String method() {
        return target.method;
    }

    public URI uri() {
        return target.uri;
    }

    /** Whether the method is GET or HEAD. */
    public boolean isRead() {
        return target.method.equals("GET") || target.method.equals("HEAD");
    }

    /**
     * Applies a function of the method and URI alone, and remembers the result for this call and its copies. This is
     * why a reused call is cheaper than a new one.
     */
    @SuppressWarnings({"unchecked", "ReferenceEquality"}) // The memo holds what this very function returned.
    public <T> T derive(Function<Call, T> function) {
        Memo memo = target.memo;
        if (memo == null || memo.function != function) {
            memo = new Memo(function, function.apply(this));
            target.memo = memo;
        }
        return (T) memo.value;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Call that
                && method().equals(that.method())
                && uri().equals(that.uri())
                && account.equals(that.account)
                && job.equals(that.job)
                && tenant.equals(that.tenant)
                && cost == that.cost
                && background == that.background
                && oneShot == that.oneShot;
    }

    @Override
    public int hashCode() {
        return (method().hashCode() * 31 + uri().hashCode()) * 31 + account.hashCode();
    }

    /** The method and host only, since paths and queries hold tokens. */
    @Override
    public String toString() {
        return method() + " " + uri().getHost();
    }

    private static final class Target {
        final String method;
        final URI uri;
        // A race only derives the same immutable value twice.
        @Nullable
        Memo memo;

        Target(String method, URI uri) {
            this.method = method;
            this.uri = uri;
        }
    }

    private record Memo(Object function, Object value) {}
}
