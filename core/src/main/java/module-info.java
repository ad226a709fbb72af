/**
 * Reads the rate-limit signals of social-media APIs and drives Resilience4j with them.
 *
 * <p>Programs compile against the exported packages only. The module is open so that Respite's other jars reach its
 * internals at run time from the class path too, and so that Spring Boot can bind its configuration records.
 */
@SuppressWarnings({"requires-automatic", "requires-transitive-automatic"}) // Resilience4j has no module descriptors.
open module dev.respite {
    requires transitive io.github.resilience4j.circuitbreaker;
    requires transitive io.github.resilience4j.core;
    requires transitive io.github.resilience4j.ratelimiter;
    requires transitive io.github.resilience4j.retry;
    requires transitive io.vavr;
    requires transitive java.net.http;
    requires transitive org.jspecify;
    requires tools.jackson.core;
    requires com.github.benmanes.caffeine;
    requires org.slf4j;
    requires structured.fields;
    requires jdk.unsupported; // To see what an unmodifiable collection in a request's body wraps.
    requires static com.fasterxml.jackson.annotation;
    requires static org.yaml.snakeyaml;

    exports dev.respite;
    exports dev.respite.config;
    exports dev.respite.http;
    exports dev.respite.limit;
    exports dev.respite.platform;
    exports dev.respite.spi;

    uses dev.respite.http.ReplyReader;
}
