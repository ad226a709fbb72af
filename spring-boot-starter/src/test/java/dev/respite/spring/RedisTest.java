package dev.respite.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.respite.Guard;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.limit.Store;
import dev.respite.redis.NeedsRedis;
import dev.respite.testkit.RedisServer;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.SpringBootVersion;

@NeedsRedis
@Timeout(90)
class RedisTest {
    private static final Call TWEET =
            Call.of("POST", "https://api.x.com/2/tweets").account("42");
    private static final String APP = """
            respite: { store: "Redis ", redis.prefix: shop, apps.x-prod.platform: x }
            spring.data.redis:
            """;

    private static Boot boot() {
        return new Boot().module(false);
    }

    /** The settings reach a Redis if one application's block holds the next application's call. */
    private static void assertShared(String settings, Boot second) {
        try (Boot first = boot().start(APP + settings.indent(2))) {
            assertThat(available(first)).isTrue();
            first.guard("x-prod").attempt(TWEET, () -> Reply.of(429, Map.of(), ""));
            try (second) {
                Guard guard = second.start(APP + settings.indent(2)).guard("x-prod");
                await(() -> guard.check(TWEET).isPresent());
            }
        }
    }

    private static boolean available(Boot boot) {
        return boot.get(MeterRegistry.class)
                        .get("respite.store.available")
                        .gauge()
                        .value()
                == 1;
    }

    private static void await(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            assertThat(Thread.currentThread().isInterrupted()).as("timed out").isFalse();
            LockSupport.parkNanos(10_000_000);
        }
    }

    @Test
    void usesHostPortUserDatabaseAndPrefixBesideSpringDataRedis() {
        try (RedisServer redis = RedisServer.start()) {
            redis.cli("ACL", "SETUSER", "app", "on", ">p@ss", "~shop*", "&*", "+@all");
            assertShared(
                    "{ host: 127.0.0.1, port: %d, database: 3, username: app, password: p@ss, timeout: 2000 }"
                            .formatted(redis.port()),
                    boot().springDataRedis());
            assertThat(redis.cli("-n", "3", "KEYS", "*").lines()).isNotEmpty().allMatch(key -> key.startsWith("shop:"));
            assertThat(redis.cli("DBSIZE")).isEqualTo("0");
        }
    }

    @Test
    void theUrlWinsAndTheMeterShowsAnOutage() {
        try (RedisServer redis = RedisServer.start("--requirepass", "secret");
                Boot boot = boot().start(APP
                        + "  { url: 'redis://:secret@127.0.0.1:%d', password: other }".formatted(redis.port()))) {
            assertThat(available(boot)).isTrue();
            redis.kill();
            await(() -> !available(boot));
            assertThat(boot.guard("x-prod").attempt(TWEET, () -> "sent").get()).isEqualTo("sent");
            redis.restart();
            await(() -> available(boot));
        }
    }

    @Test
    void reachesACluster() {
        try (RedisServer redis = RedisServer.start(
                "--cluster-enabled",
                "yes",
                "--cluster-port",
                "" + RedisServer.freePort(),
                "--cluster-announce-ip",
                "127.0.0.1")) {
            redis.cli("CLUSTER", "ADDSLOTSRANGE", "0", "16383");
            await(() -> redis.cli("CLUSTER", "INFO").contains("cluster_state:ok"));
            assertShared("cluster.nodes: 127.0.0.1:" + redis.port(), boot().springDataRedis());
        }
    }

    @Test
    void reachesAMasterThroughItsSentinel(@TempDir Path folder) throws Exception {
        try (RedisServer redis = RedisServer.start("--requirepass", "master")) {
            int port = RedisServer.freePort();
            Path config = Files.writeString(folder.resolve("sentinel.conf"), """
                    bind 127.0.0.1
                    port %d
                    requirepass watcher
                    sentinel monitor main 127.0.0.1 %d 1
                    sentinel auth-pass main master
                    """.formatted(port, redis.port()));
            Process sentinel = new ProcessBuilder("redis-server", config.toString(), "--sentinel")
                    .directory(folder.toFile())
                    .start();
            try {
                assertThat(sentinel.inputReader(UTF_8).lines().anyMatch(line -> line.contains("+monitor")))
                        .isTrue();
                assertShared(
                        "{ password: master, sentinel: { master: main, password: watcher, nodes: ['127.0.0.1:%d'] } }"
                                .formatted(port),
                        boot().springDataRedis());
            } finally {
                sentinel.destroyForcibly().waitFor();
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"ip:127.0.0.1, true", "dns:another.test, false"})
    void trustsTheCertificateOfAnSslBundle(String name, boolean verifyHostname, @TempDir Path folder) throws Exception {
        Path store = folder.resolve("redis.p12");
        new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString(),
                        "-genkeypair",
                        "-alias",
                        "redis",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=redis",
                        "-ext",
                        "san=" + name,
                        "-storepass",
                        "secret",
                        "-keystore",
                        store.toString())
                .start()
                .waitFor();
        KeyStore keys = KeyStore.getInstance(store.toFile(), "secret".toCharArray());
        Path certificate =
                pem(folder, "CERTIFICATE", keys.getCertificate("redis").getEncoded());
        Path key = pem(
                folder,
                "PRIVATE KEY",
                keys.getKey("redis", "secret".toCharArray()).getEncoded());
        int port = RedisServer.freePort();
        try (RedisServer redis = RedisServer.start(
                        "--tls-port",
                        "" + port,
                        "--tls-auth-clients",
                        "no",
                        "--tls-cert-file",
                        certificate.toString(),
                        "--tls-key-file",
                        key.toString());
                Boot boot = boot().start(APP + """
                          { host: 127.0.0.1, port: %d, ssl: { bundle: redis, verify-hostname: %s }, client-name: mine }
                        spring.ssl.bundle.pem.redis.truststore.certificate: "%s"
                        """.formatted(port, verifyHostname, certificate.toUri()))) {
            assertThat(available(boot)).isTrue();
            assertThat(redis.cli("CLIENT", "LIST")).contains("name=mine");
        }
    }

    private static Path pem(Path folder, String type, byte[] content) throws IOException {
        String text = "-----BEGIN %s-----\n%s\n-----END %s-----\n"
                .formatted(type, Base64.getMimeEncoder().encodeToString(content), type);
        return Files.writeString(Files.createTempFile(folder, "redis", ".pem"), text);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "url: 'redis://:canary 1@127.0.0.1:%d'",
                "url: 'http://:canary@127.0.0.1:%d'",
                "{ host: 127.0.0.1, port: %d, password: canary }"
            })
    void aBadUrlOrPasswordStopsTheStartWithoutBeingShown(String settings) {
        try (RedisServer redis = RedisServer.start("--requirepass", "secret");
                Boot boot = boot()) {
            StringWriter trace = new StringWriter();
            catchThrowable(() -> boot.start(APP + "  " + settings.formatted(redis.port())))
                    .printStackTrace(new PrintWriter(trace));
            assertThat(trace.toString())
                    .contains("Invalid property 'spring.data.redis")
                    .doesNotContain("canary");
        }
    }

    @Test
    void connectionDetailsWinOverTheKeys() throws ClassNotFoundException {
        String name = SpringBootVersion.getVersion().startsWith("3")
                ? "org.springframework.boot.autoconfigure.data.redis.RedisConnectionDetails"
                : "org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails";
        Class<?> standalone = Class.forName(name + "$Standalone");
        try (RedisServer redis = RedisServer.start("--requirepass", "secret");
                Boot boot = boot()) {
            Object address =
                    implement(standalone, Map.of("getHost", "127.0.0.1", "getPort", redis.port(), "getDatabase", 0));
            register(boot, Class.forName(name), Map.of("getPassword", "secret", "getStandalone", address));
            boot.start(APP + "  url: redis://:other@127.0.0.1:" + RedisServer.freePort());
            assertThat(available(boot)).isTrue();
        }
    }

    private static <T> void register(Boot boot, Class<T> type, Map<String, Object> answers) {
        boot.bean("details", type, implement(type, answers));
    }

    /** The interfaces differ between the Boot lines, so no class can implement them. */
    private static <T> T implement(Class<T> type, Map<String, Object> answers) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(),
                new Class<?>[] {type},
                (proxy, method, arguments) -> method.getDeclaringClass() == Object.class
                        ? method.invoke(answers, arguments)
                        : answers.get(method.getName())));
    }

    @Test
    void aListOfReplicasAloneStopsTheStart() {
        try (Boot boot = boot().springDataRedis()) {
            assertThat(boot.failure(APP + "  masterreplica.nodes: 127.0.0.1:" + RedisServer.freePort()))
                    .contains("'spring.data.redis.masterreplica.nodes'");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void onlyAHostOrAUrlNamesTheMasterOfReplicas(boolean springData) {
        int port = RedisServer.freePort();
        String replicas = APP + "  masterreplica.nodes: 127.0.0.1:" + port + "\n  port: " + port;
        try (Boot boot = springData ? boot().springDataRedis() : boot()) {
            assertThat(boot.failure(replicas)).contains("'spring.data.redis.masterreplica.nodes'");
        }
        try (Boot boot = springData ? boot().springDataRedis() : boot()) {
            assertThat(boot.start(replicas + "\n  host: localhost").get(Store.class))
                    .isNotNull();
        }
    }

    @Test
    void aMissingModuleIsNamed() {
        try (Boot boot = boot().hiding("dev.respite.redis")) {
            assertThat(boot.failure("respite.store: redis")).contains("'respite.store'", "dev.respite:respite-redis");
        }
    }

    @Test
    void aStoreBeanWins() {
        Store own = Store.inMemory();
        try (Boot boot = boot().bean("own", Store.class, own).start(APP + "  url: not a URL")) {
            assertThat(boot.get(Store.class)).isSameAs(own);
        }
    }
}
