package dev.respite.redis;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulConnection;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.cluster.api.async.RedisClusterAsyncCommands;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import java.util.function.Supplier;

/**
 * A Redis, single or clustered, to which connections can be made. All three steps block.
 *
 * @param shutdown frees the client if it is ours
 */
record Endpoint(
        Supplier<Commands> commands,
        Supplier<StatefulRedisPubSubConnection<String, String>> messages,
        Runnable shutdown) {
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
}
