package dev.respite.redis;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulConnection;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.cluster.SlotHash;
import io.lettuce.core.cluster.api.async.RedisClusterAsyncCommands;
import io.lettuce.core.cluster.models.partitions.RedisClusterNode;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.codec.RedisCodec;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A Redis, single or clustered, to which connections can be made. All three steps block.
 *
 * @param commands connects for commands on keys in the same slot as the given one
 * @param shutdown frees the client if it is ours
 */
record Server(
        Function<String, Commands> commands,
        Supplier<StatefulRedisPubSubConnection<String, String>> messages,
        Runnable shutdown) {
    private static final RedisCodec<String, byte[]> CODEC = RedisCodec.of(StringCodec.UTF8, ByteArrayCodec.INSTANCE);

    /**
     * A connection and its commands, which Lettuce's two kinds of connection have no common way to give.
     *
     * @param node the connection to the node that has the keys, which outside a cluster is the same one
     */
    record Commands(
            StatefulConnection<?, ?> connection,
            StatefulConnection<?, ?> node,
            RedisClusterAsyncCommands<String, byte[]> async) {}

    static Server of(RedisURI uri) {
        RedisClient client = RedisClient.create(uri);
        client.setOptions(ClientOptions.builder().autoReconnect(false).build());
        return of(client, client::shutdown);
    }

    static Server of(RedisClient client, Runnable shutdown) {
        Function<String, Commands> commands = key -> {
            var connection = client.connect(CODEC);
            return new Commands(connection, connection, connection.async());
        };
        return new Server(commands, client::connectPubSub, shutdown);
    }

    static Server of(RedisClusterClient client) {
        return new Server(key -> connect(client, key), client::connectPubSub, () -> {});
    }

    private static Commands connect(RedisClusterClient client, String key) {
        // The last connection may have ended in a failover.
        client.refreshPartitions();
        RedisClusterNode owner = client.getPartitions().getPartitionBySlot(SlotHash.getSlot(key));
        if (owner == null) {
            throw new RedisException("No node of the cluster serves the slot of " + key);
        }
        var connection = client.connect(CODEC);
        try {
            var node = connection.getConnection(
                    owner.getUri().getHost(), owner.getUri().getPort());
            return new Commands(connection, node, connection.async());
        } catch (RuntimeException e) {
            connection.close();
            throw e;
        }
    }
}
