package dev.respite.spring.internal.stores;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.StringUtils;

/**
 * The keys under {@code spring.data.redis}, for Boot's binder. Boot's own class will not do: Boot 4 has it in a module that
 * brings Spring Data Redis and turns on its connections and health check, none of which the store needs.
 */
record RedisSettings(
        @Nullable String url,
        @Nullable String host,
        @DefaultValue("6379") int port,
        int database,
        @Nullable String username,
        @Nullable String password,
        @Nullable String clientName,
        @Nullable Duration timeout,
        @Nullable Duration connectTimeout,
        @DefaultValue Ssl ssl,
        @DefaultValue Cluster cluster,
        @DefaultValue Sentinel sentinel,
        @DefaultValue MasterReplica masterreplica) {

    record Ssl(
            @Nullable Boolean enabled,
            @Nullable String bundle,
            @DefaultValue("true") boolean verifyHostname) {}

    record MasterReplica(@DefaultValue List<String> nodes) {}

    record Cluster(
            @DefaultValue List<String> nodes, @Nullable Integer maxRedirects) {}

    record Sentinel(
            @Nullable String master,
            @DefaultValue List<String> nodes,
            @Nullable String username,
            @Nullable String password) {}

    /** Whether replicas are listed and nothing says which server is their master. */
    boolean namesOnlyReplicas() {
        return !masterreplica.nodes().isEmpty()
                && sentinel.nodes().isEmpty()
                && cluster.nodes().isEmpty()
                && !namesAHost();
    }

    boolean namesAHost() {
        return host != null || StringUtils.hasText(url);
    }

    String hostOrDefault() {
        return Objects.requireNonNullElse(host, "localhost");
    }

    boolean usesSsl() {
        return (url != null && url.strip().toLowerCase(Locale.ROOT).startsWith("rediss:"))
                || Objects.requireNonNullElse(ssl.enabled(), StringUtils.hasText(ssl.bundle()));
    }
}
