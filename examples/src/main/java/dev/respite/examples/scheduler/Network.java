package dev.respite.examples.scheduler;

import dev.respite.Guard;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.platform.Platform;
import dev.respite.testkit.Response;
import dev.respite.testkit.SimulatedPlatform;

/** One registered app: the guard that all its accounts share, and the API that it publishes to. */
record Network(Guard guard, Call publishing, SimulatedPlatform api) {

    static Network of(Platform platform, String url, SimulatedPlatform api) {
        return new Network(Guard.builder(platform).clock(api.clock()).build(), Call.of("POST", url), api);
    }

    /** Sends one request. With a real client, return its own response. */
    Reply send(Post post) {
        Response response = api.send(publishing.method(), publishing.uri(), post.account(), post.text());
        return Reply.of(response.status(), response.headers(), response.body());
    }
}
