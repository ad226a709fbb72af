package dev.respite.examples.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.respite.UnknownOutcomeException;
import dev.respite.http.Call;
import dev.respite.okhttp.GuardedOkHttp;
import dev.respite.testkit.Answer;
import dev.respite.testkit.LoopbackServer;
import dev.respite.testkit.Response;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpClient.Redirect;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import okhttp3.OkHttpClient;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A job's step is sent again only if it is certain that the platform did not carry it out. */
@Timeout(60)
class StepsOnClientsTest {
    private static final Call POST = Call.of("POST", "http://127.0.0.1/1234/feed");

    /** JAX-RS tells no filter of an I/O error. */
    private static final Set<String> UNABLE_TO_VOUCH = Set.of("Jersey", "RESTEasy", "Quarkus", "MicroProfile");

    private final AtomicReference<String> progress = new AtomicReference<>();

    private static HttpClient following() {
        return HttpClient.newBuilder().followRedirects(Redirect.NORMAL).build();
    }

    private static Stream<Client> guarded() {
        return Stream.concat(
                Client.GUARDED.stream(),
                Stream.of(new Client("JDK, following", Api.META, on -> Posts.jdk(on, on.guard.wrap(following())))));
    }

    static Stream<Arguments> all() {
        Stream<Client> bare = Stream.of(
                        Client.BARE,
                        Client.BARE_ON_URL_CONNECTION,
                        List.of(new Client("JDK, following", Api.META, on -> Posts.jdk(on, following()))))
                .flatMap(List::stream);
        return Stream.concat(
                guarded().map(client -> Arguments.argumentSet("guarded " + client, client)),
                bare.map(client -> Arguments.argumentSet("bare " + client, client)));
    }

    static Stream<Client> vouching() {
        return Stream.concat(
                Client.GUARDED.stream().filter(client -> !UNABLE_TO_VOUCH.contains(client.name())),
                Stream.of(new Client("RestClient", Api.META, SpringPosts::restClient)));
    }

    private Throwable run(Scenario on, Callable<Object> post) {
        return catchThrowable(
                () -> on.guard.steps("job", progress.get(), progress::set).send(POST, post::call));
    }

    private static Response seeOther(String location) {
        return Response.of(303, "").withHeader("Location", location);
    }

    private void assertPostedOnceInTwoRuns(Scenario on, Callable<Object> post) {
        run(on, post);
        run(on, post);
        assertThat(on.received)
                .filteredOn(request -> request.method().equals("POST"))
                .hasSize(1);
    }

    @ParameterizedTest
    @MethodSource("all")
    void aPostThatIsRedirectedToAServerThatIsDownIsNotSentAgain(Client client) {
        try (Scenario on = new Scenario(client.api())) {
            Callable<Object> post = client.connect().apply(on);
            LoopbackServer gone = LoopbackServer.start(request -> on.api.success());
            gone.close();
            on.script(seeOther(gone.uri("/posts/1").toString()));

            assertPostedOnceInTwoRuns(on, post);
        }
    }

    @ParameterizedTest
    @MethodSource("guarded")
    void aPostThatIsRedirectedToAnErrorIsNotSentAgain(Client client) {
        try (Scenario on = new Scenario(client.api())) {
            on.script(seeOther("/posts/1"), Api.json(404, "{}"));

            assertPostedOnceInTwoRuns(on, client.connect().apply(on));
        }
    }

    @ParameterizedTest
    @MethodSource("vouching")
    void aPostThatCouldNotConnectIsLeftToTheNextRun(Client client) {
        try (Scenario on = new Scenario(client.api())) {
            Callable<Object> post = client.connect().apply(on);
            on.goDown();

            assertThat(run(on, post)).isNotNull().isNotInstanceOf(UnknownOutcomeException.class);
            assertThat(progress).hasValue("[]");
        }
    }

    @Test
    void aFailureToConnectOnAnInterceptorsSecondTryProvesNothing() {
        try (Scenario on = new Scenario(Api.META)) {
            OkHttpClient retrying = new OkHttpClient.Builder()
                    .addInterceptor(chain -> {
                        try {
                            return chain.proceed(chain.request());
                        } catch (IOException dropped) {
                            on.goDown();
                            return chain.proceed(chain.request());
                        }
                    })
                    .build();
            on.script(Answer.drop());

            assertThat(run(on, Posts.okHttp(on, GuardedOkHttp.wrap(on.guard, retrying))))
                    .isInstanceOf(UnknownOutcomeException.class);
        }
    }

    static Stream<Client> onTheJdksClient() {
        return Stream.of(
                new Client("JDK", Api.META, on -> Posts.jdk(on, on.guard.wrap(HttpClient.newHttpClient()))),
                new Client("RestClient", Api.META, SpringPosts::restClient));
    }

    @ParameterizedTest
    @MethodSource("onTheJdksClient")
    void aFailureToConnectProvesNothingOnceTheJdkMayResendWrites(Client client) {
        String resend = "jdk.httpclient.enableAllMethodRetry";
        try (Scenario on = new Scenario(client.api())) {
            Callable<Object> post = client.connect().apply(on);
            on.goDown();
            // This run also has the JDK read the property, which it does once, before it can affect other tests.
            assertThat(run(on, post)).isNotNull().isNotInstanceOf(UnknownOutcomeException.class);

            System.setProperty(resend, "true");

            assertThat(run(on, post)).isInstanceOf(UnknownOutcomeException.class);
        } finally {
            System.clearProperty(resend);
        }
    }
}
