package dev.respite.examples.docs;

import dev.respite.Guard;
import dev.respite.http.Call;
import dev.respite.platform.Platforms;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;

/** The snippets of README.md. */
final class Readme {
    private Readme() {}

    static void post(HttpClient http, HttpRequest request) throws Exception {
        Guard guard = Guard.builder(Platforms.X).name("x-prod").build(); // one for each app; keep it
        Call call = Call.of("POST", request.uri()).account("42").job("post-981");

        guard.attempt(call, () -> http.send(request, BodyHandlers.ofString()))
                .peek(response -> System.out.println("Sent: " + response.statusCode()))
                .peekLeft(block -> System.out.println("Come back at " + block.retryAt()));
    }
}
