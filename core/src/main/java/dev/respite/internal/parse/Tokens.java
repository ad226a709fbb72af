package dev.respite.internal.parse;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells tenants apart by their tokens without keeping one. */
public final class Tokens {
    public static final String ACCOUNT_PREFIX = "token:";

    private static final Pattern OAUTH_1 = Pattern.compile("\\boauth_token\\s*=\\s*\"?([^\",\\s]+)");
    private static final List<String> PARAMETERS = List.of("access_token", "oauth_token");
    private static final Pattern SLACK = Pattern.compile("/api/[a-z]+(\\.[A-Za-z0-9]+)+");

    private Tokens() {}

    /** Whether the caller named this account, as opposed to leaving it out or to a token's digest. */
    public static boolean isNamedAccount(String account) {
        return !account.isEmpty() && !account.startsWith(ACCOUNT_PREFIX);
    }

    /** The first 96 bits of the secret's SHA-256, in hexadecimal. */
    public static String digest(String secret) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(secret.getBytes(UTF_8)), 0, 12);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has SHA-256", e);
        }
    }

    /** What tells the request's sender from others: its token, or the owner that the token names. */
    public static @Nullable String owner(URI uri, Function<String, @Nullable String> headers, Content content) {
        String token = find(uri, headers, content);
        if (token == null || token.isBlank()) {
            return null;
        }
        String did = String.valueOf(uri.getRawPath()).contains("/xrpc/") ? didIn(token) : null;
        return did == null ? token.strip() : did;
    }

    private static @Nullable String find(URI uri, Function<String, @Nullable String> headers, Content content) {
        String authorization = headers.apply("Authorization");
        if (authorization != null && !authorization.isBlank()) {
            return inAuthorization(authorization.strip());
        }
        String tiktok = headers.apply("Access-Token");
        if (tiktok != null && !tiktok.isBlank()) {
            return tiktok;
        }
        for (String name : PARAMETERS) {
            String inQuery = Uris.rawParameter(uri.getRawQuery(), name);
            String token = inQuery == null ? content.formField(name) : Uris.decode(inQuery);
            if (token != null) {
                return token;
            }
        }
        // Google's client signs the items of a batch, and not the batch.
        List<HttpPart> items = HttpPart.allIn(content.type(), content::text);
        String ofFirstItem = items.isEmpty() ? null : items.get(0).header("Authorization");
        if (ofFirstItem != null) {
            return inAuthorization(ofFirstItem);
        }
        // Slack's name for it. Elsewhere "token" may be a cursor or a one-time code.
        return SLACK.matcher(String.valueOf(uri.getRawPath())).matches() ? content.formField("token") : null;
    }

    private static @Nullable String inAuthorization(String value) {
        if (value.regionMatches(true, 0, "OAuth", 0, 5) && value.contains("oauth_")) {
            // The rest of an OAuth 1 header (nonce, signature) differs for each request.
            Matcher token = OAUTH_1.matcher(value);
            return token.find() ? Uris.decode(token.group(1)) : null;
        }
        return value.substring(value.indexOf(' ') + 1);
    }

    /** An AT Protocol JWT names its account as the subject, or as the issuer if it is meant for another service. */
    private static @Nullable String didIn(String token) {
        String[] parts = token.strip().split("\\.", -1);
        if (parts.length != 3) {
            return null;
        }
        try {
            Content claims = new Content(null, Base64.getUrlDecoder().decode(parts[1]), Integer.MAX_VALUE);
            String subject = claims.field("sub");
            String did = subject != null ? subject : claims.field("iss");
            return did != null && did.startsWith("did:") ? did : null;
        } catch (IllegalArgumentException notBase64) {
            return null;
        }
    }
}
