package dev.respite.examples.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.respite.BlockedException;
import dev.respite.testkit.LoopbackServer;
import dev.respite.testkit.Response;
import org.junit.jupiter.api.Test;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.web.service.annotation.GetExchange;
import org.springframework.web.service.registry.ImportHttpServices;

/** Service groups exist in Boot 4 only, and the starter's own tests are compiled against Boot 3. */
class HttpServiceGroupsTest {
    interface Users {
        @GetExchange("/2/users/me")
        String me();
    }

    @EnableAutoConfiguration
    @ImportHttpServices(group = "x", types = Users.class)
    static class Application {}

    @Test
    void aGroupsClientIsGuarded() {
        try (LoopbackServer x =
                        LoopbackServer.start(request -> Response.of(429, "").withHeader("Retry-After", "900"));
                ConfigurableApplicationContext context = new SpringApplicationBuilder(Application.class)
                        .web(WebApplicationType.NONE)
                        .properties("spring.main.banner-mode=off", "logging.level.root=warn")
                        .properties("respite.apps.x-prod.platform=x", "respite.apps.x-prod.hosts=127.0.0.1")
                        .properties("spring.http.serviceclient.x.base-url=" + x.uri("/"))
                        .run()) {
            Users users = context.getBean(Users.class);
            assertThatThrownBy(users::me).isInstanceOf(BlockedException.class);
            assertThatThrownBy(users::me).isInstanceOf(BlockedException.class);
            assertThat(x.requests()).isEqualTo(1);
        }
    }
}
