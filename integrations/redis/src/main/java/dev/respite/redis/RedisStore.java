package dev.respite.redis;

import static java.util.Objects.requireNonNull;

import dev.respite.limit.Store;
import dev.respite.spi.RowStore;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.cluster.RedisClusterClient;
import java.time.Duration;
import java.util.function.Function;

/**
 * Shares blocks and budgets through Redis, among all guards of one name and across restarts.
 *
 * <p>Each instance keeps a copy of the blocks, so a call with no budget makes no round trip, and a call with one waits
 * for one. While Redis is away, calls go on from local state; what they learn is written back. One store serves any
 * number of guards. Thread-safe.
 *
 * <pre>{@code
 * RedisStore store = RedisStore.connect("redis://localhost:6379");
 * Guard guard = Guard.builder(Platforms.META).name("meta-prod").store(store).build();
 * }</pre>
 */
public final class RedisStore extends Store {
    private RedisStore(RowStore rows, Duration timeout) {
        super(rows, timeout);
    }

    /** A store with the default settings, as {@code builder(url).build()}. */
    public static RedisStore connect(String url) {
        return builder(url).build();
    }

    /**
     * For a store with a client of its own.
     *
     * @param url {@code redis://[[user]:password@]host[:port][/database]}, or another of Lettuce's forms
     * @throws IllegalArgumentException if it is no Redis URL
     */
    public static Builder builder(String url) {
        RedisURI uri = uri(url);
        return new Builder(timeout -> {
            // It bounds the handshake, which by default waits a minute for a server that has gone.
            uri.setTimeout(RedisRows.patience(timeout));
            return Server.of(uri);
        });
    }

    /** A URL as {@link #builder(String)} reads it, for a client of your own. No error repeats the password. */
    public static RedisURI uri(String url) {
        return RedisUrls.parse(requireNonNull(url, "url"));
    }

    /** For a store with a client of its own. */
    public static Builder builder(RedisURI uri) {
        requireNonNull(uri, "uri");
        return new Builder(timeout -> Server.of(uri));
    }

    /** For a store with two connections of your client, which must have a URI. It is never changed or shut down. */
    public static Builder builder(RedisClient client) {
        requireNonNull(client, "client");
        return new Builder(timeout -> Server.of(client, () -> {}));
    }

    /** For a store on a Redis Cluster. Your client is never reconfigured or shut down. */
    public static Builder builder(RedisClusterClient client) {
        requireNonNull(client, "client");
        return new Builder(timeout -> Server.of(client));
    }

    /** The settings of a {@link RedisStore}. */
    public static final class Builder {
        private final Function<Duration, Server> endpoint;
        private String prefix = "respite";
        private Duration timeout = Duration.ofMillis(500);

        private Builder(Function<Duration, Server> endpoint) {
            this.endpoint = endpoint;
        }

        /** What every key and channel starts with, before a colon. The default is {@code respite}. */
        public Builder prefix(String prefix) {
            String name = prefix.strip().replaceFirst(":$", "");
            if (!name.matches("[^{}\\s\\p{Cc}]{1,200}")) {
                throw new IllegalArgumentException(
                        "A Redis prefix must have 1 to 200 characters, with no braces or white space");
            }
            this.prefix = name;
            return this;
        }

        /** How long a call waits for Redis before it goes on from local state. The default is 500 ms. */
        public Builder timeout(Duration timeout) {
            if (timeout.compareTo(Duration.ofMillis(1)) < 0 || timeout.compareTo(Duration.ofMinutes(1)) > 0) {
                throw new IllegalArgumentException("The Redis timeout must be from 1 ms to 1 minute, not " + timeout);
            }
            this.timeout = timeout;
            return this;
        }

        /**
         * Connects. A Redis that is down is no error: the store keeps trying.
         *
         * @throws IllegalArgumentException if Redis turns down the password or the database number
         */
        public RedisStore build() {
            return new RedisStore(RedisRows.connect(endpoint.apply(timeout), prefix, timeout), timeout);
        }
    }
}
