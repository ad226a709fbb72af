package dev.respite.spring.internal.stores;

import static java.util.Objects.requireNonNullElse;

import dev.respite.internal.config.Key;
import dev.respite.redis.RedisStore;
import dev.respite.spring.internal.properties.RespiteProperties;
import io.lettuce.core.AbstractRedisClient;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SocketOptions;
import io.lettuce.core.SslOptions;
import io.lettuce.core.SslVerifyMode;
import io.lettuce.core.cluster.ClusterClientOptions;
import io.lettuce.core.cluster.ClusterTopologyRefreshOptions;
import io.lettuce.core.cluster.RedisClusterClient;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.core.env.Environment;
import org.springframework.util.StringUtils;

/**
 * Connects a store where Boot's connection details say, or without them the {@code spring.data.redis} keys. As in Boot,
 * sentinel goes before cluster, and that before one host.
 */
final class RedisConnector implements AutoCloseable {
    private static final Key KEY = new Key("spring.data.redis");
    private static final Pattern NODE = Pattern.compile("\\[?([\\w.:-]+?)]?:(\\d{1,5})");
    private static final Duration LONGEST_TIMEOUT = Duration.ofMinutes(1);
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);

    private final RedisSettings settings;
    private final @Nullable SslBundle sslBundle;
    private @Nullable AbstractRedisClient client;

    RedisConnector(Environment environment, BeanFactory beans) {
        RedisSettings keys = Binder.get(environment).bindOrCreate(KEY.name(), RedisSettings.class);
        Optional<RedisDetails> details = RedisDetails.in(beans);
        String bundle = keys.ssl().bundle();
        settings = details.map(found -> found.over(keys)).orElse(keys);
        sslBundle = details.map(RedisDetails::sslBundle)
                .orElseGet(() -> bundle == null || bundle.isBlank()
                        ? null
                        : beans.getBean(SslBundles.class).getBundle(bundle));
    }

    RedisStore connect(RespiteProperties.Redis own) {
        RedisStore.Builder builder = builder();
        String prefix = own.prefix();
        if (prefix != null) {
            new Key("respite.redis.prefix").check(() -> builder.prefix(prefix));
        }
        Duration timeout = own.timeout();
        Duration shared = settings.timeout();
        if (timeout != null) {
            new Key("respite.redis.timeout").check(() -> builder.timeout(timeout));
        } else if (shared != null && shared.toMillis() > 0) {
            builder.timeout(Collections.min(List.of(shared, LONGEST_TIMEOUT)));
        }
        return KEY.check(builder::build);
    }

    private RedisStore.Builder builder() {
        if (settings.namesOnlyReplicas()) {
            throw KEY.dot("masterreplica.nodes")
                    .invalid(
                            "The store does not look for the master among these. Set spring.data.redis.host or url to it");
        }
        RedisURI server = server();
        boolean sentinel = !settings.sentinel().nodes().isEmpty();
        if (!sentinel && !settings.cluster().nodes().isEmpty()) {
            RedisClusterClient cluster = RedisClusterClient.create(
                    nodes(KEY.dot("cluster.nodes"), settings.cluster().nodes())
                            .map(node -> node.withAuthentication(server)
                                    .withSsl(server)
                                    .withTimeout(server.getTimeout())
                                    .build())
                            .toList());
            client = cluster;
            cluster.setOptions(ClusterClientOptions.builder(options())
                    .maxRedirects(requireNonNullElse(
                            settings.cluster().maxRedirects(), ClusterClientOptions.DEFAULT_MAX_REDIRECTS))
                    .topologyRefreshOptions(ClusterTopologyRefreshOptions.enabled())
                    .build());
            return RedisStore.builder(cluster);
        }
        RedisClient single = RedisClient.create(sentinel ? behindSentinels(server) : server);
        client = single;
        // The store reconnects by itself, and catches up when it does.
        single.setOptions(options().mutate().autoReconnect(false).build());
        return RedisStore.builder(single);
    }

    /** A URL replaces host, port, database, username and password. */
    private RedisURI server() {
        String url = settings.url();
        RedisURI uri = url != null && !url.isBlank()
                ? KEY.dot("url").check(() -> RedisStore.uri(url))
                : KEY.check(() -> authenticate(
                                RedisURI.Builder.redis(settings.hostOrDefault().strip(), settings.port()),
                                settings.username(),
                                settings.password())
                        .withDatabase(settings.database())
                        .build());
        uri.setSsl(uri.isSsl() || settings.usesSsl());
        if (!settings.ssl().verifyHostname()) {
            uri.setVerifyPeer(SslVerifyMode.CA);
        }
        // It bounds the handshake, which by default waits a minute for a server that has gone.
        uri.setTimeout(connectTimeout());
        if (StringUtils.hasText(settings.clientName())) {
            uri.setClientName(settings.clientName());
        }
        return uri;
    }

    private RedisURI behindSentinels(RedisURI server) {
        RedisSettings.Sentinel sentinel = settings.sentinel();
        RedisURI.Builder uri = RedisURI.builder()
                .withSentinelMasterId(KEY.dot("sentinel.master").require(sentinel.master(), "the master's name"))
                .withDatabase(server.getDatabase())
                .withTimeout(server.getTimeout())
                .withAuthentication(server);
        nodes(KEY.dot("sentinel.nodes"), sentinel.nodes())
                .forEach(node -> uri.withSentinel(authenticate(node, sentinel.username(), sentinel.password())
                        .build()));
        return uri.withSsl(server).build();
    }

    private static Stream<RedisURI.Builder> nodes(Key key, List<String> nodes) {
        return nodes.stream().map(text -> {
            Matcher node = NODE.matcher(text.strip());
            if (!node.matches()) {
                throw key.invalid("Write each node as host:port");
            }
            return key.check(() -> RedisURI.Builder.redis(node.group(1), Integer.parseInt(node.group(2))));
        });
    }

    private static RedisURI.Builder authenticate(
            RedisURI.Builder uri, @Nullable String username, @Nullable String password) {
        if (password == null || password.isEmpty()) {
            return uri;
        }
        return StringUtils.hasText(username)
                ? uri.withAuthentication(username, password.toCharArray())
                : uri.withPassword(password.toCharArray());
    }

    private Duration connectTimeout() {
        return requireNonNullElse(settings.connectTimeout(), CONNECT_TIMEOUT);
    }

    private ClientOptions options() {
        ClientOptions.Builder options = ClientOptions.builder()
                .socketOptions(
                        SocketOptions.builder().connectTimeout(connectTimeout()).build());
        SslBundle bundle = sslBundle;
        if (bundle != null) {
            SslOptions.Builder ssl = SslOptions.builder()
                    .keyManager(bundle.getManagers().getKeyManagerFactory())
                    .trustManager(bundle.getManagers().getTrustManagerFactory());
            Optional.ofNullable(bundle.getOptions().getCiphers()).ifPresent(ssl::cipherSuites);
            Optional.ofNullable(bundle.getOptions().getEnabledProtocols()).ifPresent(ssl::protocols);
            options.sslOptions(ssl.build());
        }
        return options.build();
    }

    @Override
    public void close() {
        if (client != null) {
            client.shutdown();
        }
    }
}
