package dev.respite.redis;

import io.lettuce.core.RedisURI;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a Redis URL as people write it. */
final class RedisUrls {
    /** A host with an underscore, as container names have, is no host to {@link URI}, and reaches Lettuce unsplit. */
    private static final Pattern HOST_AND_PORT = Pattern.compile("([\\w.-]+):(\\d{1,5})");

    private static final Pattern HOST = Pattern.compile("[\\w.-]+|\\[.+]");

    private RedisUrls() {}

    /** The error quotes no part of the URL and has no cause, since the parsers' messages can hold the password. */
    static RedisURI parse(String url) {
        String text = url.strip();
        int colon = text.indexOf("://");
        String scheme = text.substring(0, Math.max(0, colon)).toLowerCase(Locale.ROOT);
        if (!scheme.matches("rediss?(-sentinel)?|redis-socket")) {
            throw badUrl(
                    "it must start with redis://, rediss://, redis-sentinel://, rediss-sentinel:// or redis-socket://");
        }
        RedisURI uri;
        try {
            uri = RedisURI.create(new URI(scheme + text.substring(colon)));
        } catch (URISyntaxException e) {
            throw badUrl(e.getReason().toLowerCase(Locale.ROOT));
        } catch (RuntimeException e) {
            throw badUrl("its host, port, database number or options cannot be read");
        }
        if (text.contains("#") && !scheme.endsWith("sentinel")) {
            throw badUrl("it has a '#'");
        }
        if (text.matches("[^?]*\\?.*@.*")) {
            // What stands before the '?' would be taken for a host, and logged as one.
            throw badUrl("it has a '?' before an '@'");
        }
        if (uri.getHost() != null) {
            Matcher unsplit = HOST_AND_PORT.matcher(uri.getHost());
            if (unsplit.matches() && Integer.parseInt(unsplit.group(2)) <= 65_535) {
                uri.setHost(unsplit.group(1));
                uri.setPort(Integer.parseInt(unsplit.group(2)));
            }
            if (!HOST.matcher(uri.getHost()).matches()) {
                throw badUrl("its host or port cannot be read");
            }
        }
        return uri;
    }

    private static IllegalArgumentException badUrl(String reason) {
        return new IllegalArgumentException("The Redis URL is not valid: " + reason
                + ". The form is redis://[[user]:password@]host[:port][/database], with the password percent-encoded");
    }
}
