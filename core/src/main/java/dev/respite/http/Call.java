package dev.respite.http;

import static java.util.Objects.requireNonNull;

import dev.respite.internal.parse.Content;
import dev.respite.internal.parse.Request;
import dev.respite.internal.parse.Tokens;
import dev.respite.internal.parse.Uris;
import java.net.URI;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Describes one request: what it asks for, and for which account. Immutable and reusable. */
public final class Call {
    /** The most bytes of a body that {@link #content} keeps. A client need not buffer more for it. */
    public static final int MAX_CONTENT_BYTES = 1024 * 1024;

    private static final int MAX_ID_LENGTH = 512;
    private static final Pattern METHOD = Pattern.compile("[A-Z][A-Z_-]{0,31}");

    static {
        Request.unwrapWith(call -> call.request);
    }

    private final Request request;
    private final String account;
    private final String job;
    private final String tenant;
    private final int cost;
    private final boolean background;
    private final boolean oneShot;

    private Call(
            Request request, String account, String job, String tenant, int cost, boolean background, boolean oneShot) {
        this.request = request;
        this.account = account;
        this.job = job;
        this.tenant = tenant;
        this.cost = cost;
        this.background = background;
        this.oneShot = oneShot;
    }

    /** A call with no account. All such calls count as one account of their own. */
    public static Call of(String method, URI uri) {
        return new Call(
                new Request(normalize(method), requireNonNull(uri, "uri"), "", Content.NONE),
                "",
                "",
                "",
                -1,
                false,
                false);
    }

    /** As {@link #of(String, URI)}. Braces, spaces and the like need no escaping: {@code ?fields=insights{spend}}. */
    public static Call of(String method, String uri) {
        return of(method, Uris.parse(uri));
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
        return new Call(request, checkId("An account", id), job, tenant, cost, background, oneShot);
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
        return new Call(request, account, checkId("A job", id), tenant, cost, background, oneShot);
    }

    /** The job's id, or an empty string. */
    public String job() {
        return job;
    }

    /** This call on behalf of a customer, who shares each app-wide limit fairly with the other tenants. */
    public Call tenant(String id) {
        return new Call(request, account, job, checkId("A tenant", id), cost, background, oneShot);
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
        return accountFromHeaders(name -> name.equals("Authorization") ? authorization : null);
    }

    /**
     * This call with a digest of its token as the account, unless it has an account or carries no token. The token is
     * looked for in {@code Authorization}, in TikTok's {@code Access-Token}, in the query, and in a form or multipart
     * body, so give the {@link #content} first. Bluesky's tokens name their owner, so a refreshed one is the same account.
     *
     * @param headers gives a request header by its name, or null
     */
    public Call accountFromHeaders(Function<String, @Nullable String> headers) {
        String owner = account.isEmpty() ? Tokens.owner(request.uri(), headers, request.content()) : null;
        return owner == null ? this : account(Tokens.ACCOUNT_PREFIX + Tokens.digest(owner));
    }

    /**
     * This call as aimed at the chat, channel, broadcaster, ad account or login that the platform counts by. It is
     * needed only where neither the URL nor the {@link #content} shows that.
     */
    public Call target(String id) {
        return with(new Request(
                request.method(), request.uri(), checkId("A target", id).strip(), request.content()));
    }

    /** The id given to {@link #target(String)}, or an empty string. */
    public String target() {
        return request.target();
    }

    /**
     * This call with its body, in which a platform's rules may look up a target or a price. Form, multipart and JSON
     * bodies are understood. Of a long body, the first {@link #MAX_CONTENT_BYTES} are kept.
     */
    public Call content(@Nullable String contentType, byte[] body) {
        return with(new Request(
                request.method(), request.uri(), request.target(), new Content(contentType, body, MAX_CONTENT_BYTES)));
    }

    private Call with(Request other) {
        return new Call(other, account, job, tenant, cost, background, oneShot);
    }

    /** This call at a price other than the platform's usual one, in the units of its budgets. */
    public Call cost(int units) {
        if (units < 0) {
            throw new IllegalArgumentException("A cost must not be negative: " + units);
        }
        return new Call(request, account, job, tenant, units, background, oneShot);
    }

    /** The price given to {@link #cost(int)}. */
    public OptionalInt cost() {
        return cost < 0 ? OptionalInt.empty() : OptionalInt.of(cost);
    }

    /** This call at low priority: it leaves a reserve of every budget to the other calls. */
    public Call background() {
        return new Call(request, account, job, tenant, cost, true, oneShot);
    }

    public boolean isBackground() {
        return background;
    }

    /** This call with a body that can be sent only once: it may wait its turn, but a refusal is never retried. */
    public Call oneShot() {
        return new Call(request, account, job, tenant, cost, background, true);
    }

    public boolean isOneShot() {
        return oneShot;
    }

    /** The method, in upper case. */
    public String method() {
        return request.method();
    }

    public URI uri() {
        return request.uri();
    }

    /** Whether the method is GET or HEAD. */
    public boolean isRead() {
        return request.method().equals("GET") || request.method().equals("HEAD");
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Call that
                && method().equals(that.method())
                && uri().equals(that.uri())
                && target().equals(that.target())
                && request.content().equals(that.request.content())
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
}
