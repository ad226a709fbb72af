package dev.respite.spring.internal.stores;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.StringUtils;

/** The keys under {@code spring.data.redis}. Boot's class for them needs Spring Data Redis, and moved in Boot 4. */
record RedisSettings(
        @Nullable String url,
        @DefaultValue("localhost") String host,
        @DefaultValue("6379") int port,
        int database,
        @Nullable String username,
        @Nullable String password,
        @Nullable String clientName,
        @Nullable Duration timeout,
        @Nullable Duration connectTimeout,
        @DefaultValue Ssl ssl,
        @DefaultValue Cluster cluster,
        @DefaultValue Sentinel sentinel) {

    record Ssl(@Nullable Boolean enabled, @Nullable String bundle) {}

    record Cluster(
            @DefaultValue List<String> nodes, @Nullable Integer maxRedirects) {}

    record Sentinel(
            @Nullable String master,
            @DefaultValue List<String> nodes,
            @Nullable String username,
            @Nullable String password) {}

    boolean usesSsl() {
        return (url != null && url.strip().toLowerCase(Locale.ROOT).startsWith("rediss:"))
                || Objects.requireNonNullElse(ssl.enabled(), StringUtils.hasText(ssl.bundle()));
    }
}
