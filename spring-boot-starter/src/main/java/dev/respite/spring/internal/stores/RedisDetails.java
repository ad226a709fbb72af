package dev.respite.spring.internal.stores;

import static java.util.Objects.requireNonNullElse;

import dev.respite.spring.internal.stores.RedisSettings.Cluster;
import dev.respite.spring.internal.stores.RedisSettings.MasterReplica;
import dev.respite.spring.internal.stores.RedisSettings.Sentinel;
import dev.respite.spring.internal.stores.RedisSettings.Ssl;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanWrapper;
import org.springframework.beans.BeanWrapperImpl;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.util.ClassUtils;

/**
 * Boot's connection details for Redis, as Spring Data Redis, {@code @ServiceConnection} and Docker Compose supply them.
 * Boot 3 and Boot 4 have the same properties on different interfaces, so they are read by name.
 */
final class RedisDetails {
    private static final List<String> INTERFACES = List.of(
            "org.springframework.boot.autoconfigure.data.redis.RedisConnectionDetails",
            "org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails");

    private final BeanWrapper details;

    /** As in Boot, sentinel goes before cluster, and that before one host. */
    private final String mode;

    private RedisDetails(Object bean) {
        details = new BeanWrapperImpl(bean);
        mode = Stream.of("sentinel", "cluster")
                .filter(name -> details.getPropertyValue(name) != null)
                .findFirst()
                .orElse("standalone");
    }

    static Optional<RedisDetails> in(BeanFactory beans) {
        return INTERFACES.stream()
                .filter(name -> ClassUtils.isPresent(name, null))
                .<Object>map(name -> beans.getBeanProvider(ClassUtils.resolveClassName(name, null))
                        .getIfAvailable())
                .filter(Objects::nonNull)
                .findFirst()
                .map(RedisDetails::new);
    }

    /** The settings, with the address and the credentials from here. */
    RedisSettings over(RedisSettings keys) {
        String host = requireNonNullElse(get(mode + ".host", String.class), keys.hostOrDefault());
        int port = requireNonNullElse(get(mode + ".port", Integer.class), keys.port());
        // Boot's own details fill in the default host, which must not pass for one that the user has named.
        boolean defaulted = !keys.namesAHost() && host.equals(keys.hostOrDefault()) && port == keys.port();
        return new RedisSettings(
                null,
                defaulted ? null : host,
                port,
                requireNonNullElse(get(mode + ".database", Integer.class), 0),
                get("username", String.class),
                get("password", String.class),
                keys.clientName(),
                keys.timeout(),
                keys.connectTimeout(),
                new Ssl(
                        keys.usesSsl() || sslBundle() != null,
                        keys.ssl().bundle(),
                        keys.ssl().verifyHostname()),
                new Cluster(nodes("cluster"), keys.cluster().maxRedirects()),
                new Sentinel(
                        get("sentinel.master", String.class),
                        nodes("sentinel"),
                        get("sentinel.username", String.class),
                        get("sentinel.password", String.class)),
                details.isReadableProperty("masterReplica")
                        ? new MasterReplica(nodes("masterReplica"))
                        : keys.masterreplica());
    }

    /** Boot 4 has it at the top, and Boot 3 under the mode. */
    @Nullable
    SslBundle sslBundle() {
        return get(details.isReadableProperty("sslBundle") ? "sslBundle" : mode + ".sslBundle", SslBundle.class);
    }

    private List<String> nodes(String of) {
        List<?> nodes = get(of + ".nodes", List.class);
        return nodes == null
                ? List.of()
                : nodes.stream()
                        .map(DirectFieldAccessor::new)
                        .map(node -> node.getPropertyValue("host") + ":" + node.getPropertyValue("port"))
                        .toList();
    }

    private <T> @Nullable T get(String path, Class<T> type) {
        return details.isReadableProperty(path) ? type.cast(details.getPropertyValue(path)) : null;
    }
}
