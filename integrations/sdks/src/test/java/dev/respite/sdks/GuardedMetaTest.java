package dev.respite.sdks;

import static org.assertj.core.api.Assertions.assertThat;

import com.facebook.ads.sdk.APIContext;
import com.facebook.ads.sdk.APIRequest;
import com.facebook.ads.sdk.Page;
import dev.respite.platform.Platforms;
import okhttp3.OkHttp;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** On the OkHttp 4 that Meta's SDK brings. The table of every client runs it on OkHttp 5. */
class GuardedMetaTest extends Scenario {
    @AfterEach
    void uninstall() {
        APIRequest.changeRequestExecutor(new APIRequest.DefaultRequestExecutor());
        APIRequest.changeAsyncRequestExecutor(new APIRequest.DefaultAsyncRequestExecutor());
    }

    @Test
    void aRefusedPostIsSentAgainByEitherExecutor() throws Exception {
        assertThat(OkHttp.VERSION).startsWith("4.");
        String base = server.uri("").toString();
        Page page = new Page("1234", new APIContext(base, base, "v24.0", Sdk.TOKEN, null, null, false));
        GuardedMeta.install(guard(Platforms.META).build());

        script(tooMany(2), json(200, "{\"id\":\"1\"}"), tooMany(2), json(200, "{\"id\":\"2\"}"));

        assertThat(page.createFeed().setMessage("one").execute().getId()).isEqualTo("1");
        assertThat(page.createFeed().setMessage("two").executeAsync().get().getId())
                .isEqualTo("2");
        assertThat(server.requests("POST")).isEqualTo(4);
    }
}
