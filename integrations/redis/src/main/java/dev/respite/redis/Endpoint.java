package dev.respite.redis;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulConnection;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.cluster.api.async.RedisClusterAsyncCommands;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A Redis, single or clustered, to which connections can be made. All three steps block.
 *
 * @param shutdown frees the client if it is ours
 */
record Endpoint(
        Supplier<Commands> commands,
        Supplier<StatefulRedisPubSubConnection<String, String>> messages,
        Runnable shutdown) {
    /** A host with an underscore, as container names have, is no host to {@link URI}, and reaches Lettuce unsplit. */
    private static final Pattern HOST_AND_PORT = Pattern.compile("([\\w.-]+):(\\d{1,5})");

    private static final Pattern HOST = Pattern.compile("[\\w.-]+|\\[.+]");

    /** A connection and its commands, which Lettuce's two kinds of connection have no common way to give. */
    record Commands(StatefulConnection<String, String> connection, RedisClusterAsyncCommands<String, String> async) {}

    static Endpoint of(RedisURI uri) {
        RedisClient client = RedisClient.create(uri);
        client.setOptions(ClientOptions.builder().autoReconnect(false).build());
        return of(client, client::shutdown);
    }

    static Endpoint of(RedisClient client, Runnable shutdown) {
        Supplier<Commands> commands = () -> {
            var connection = client.connect();
            return new Commands(connection, connection.async());
        };
        return new Endpoint(commands, client::connectPubSub, shutdown);
    }

    static Endpoint of(RedisClusterClient client) {
        Supplier<Commands> commands = () -> {
            // The last connection may have ended in a failover.
            client.refreshPartitions();
            var connection = client.connect();
            return new Commands(connection, connection.async());
        };
        return new Endpoint(commands, client::connectPubSub, () -> {});
    }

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
