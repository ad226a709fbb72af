package dev.respite.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URLDecoder;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells tenants apart by their tokens without keeping one. */
public final class Tokens {
    static final String ACCOUNT_PREFIX = "token:";

    private static final Pattern OAUTH_1 = Pattern.compile("\\boauth_token\\s*=\\s*\"?([^\",\\s]+)");
    private static final Pattern IN_QUERY = Pattern.compile("(?:^|&)(?:access_token|oauth_token)=([^&]+)");

    private Tokens() {}

    /** The first 96 bits of the secret's SHA-256, in hexadecimal. */
    public static String digest(String secret) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(secret.getBytes(UTF_8)), 0, 12);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has SHA-256", e);
        }
    }

    static @Nullable String find(URI uri, @Nullable String authorization) {
        if (authorization != null && !authorization.isBlank()) {
            String value = authorization.strip();
            if (value.regionMatches(true, 0, "OAuth", 0, 5) && value.contains("oauth_")) {
                // The rest of an OAuth 1 header (nonce, signature) differs for each request.
                return firstGroup(OAUTH_1, value);
            }
            return value.substring(value.indexOf(' ') + 1).strip();
        }
        return uri.getRawQuery() == null ? null : firstGroup(IN_QUERY, uri.getRawQuery());
    }

    private static @Nullable String firstGroup(Pattern pattern, String text) {
        Matcher matcher = pattern.matcher(text);
        if (!matcher.find()) {
            return null;
        }
        try {
            return URLDecoder.decode(matcher.group(1).replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException notEncoded) {
            return matcher.group(1);
        }
    }
}
