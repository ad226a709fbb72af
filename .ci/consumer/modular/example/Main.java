package example;

import dev.respite.Guard;
import dev.respite.Respite;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.platform.Platform;
import dev.respite.platform.Platforms;
import io.github.resilience4j.retry.Retry;
import java.net.http.HttpClient;
import java.util.List;
import java.util.Map;

/** Meets a refusal in a JSON body and one in a structured header, since each needs a library of its own. */
public class Main {
    public static void main(String[] arguments) {
        refuse(Platforms.X, Reply.of(429, Map.of(), "{\"title\":\"UsageCapExceeded\"}"));
        refuse(Platforms.HTTP, Reply.of(429, Map.of("RateLimit", List.of("\"hour\";r=0;t=600")), ""));
        Retry.of("x", Respite.of(Platforms.X).retryConfig());
        Guard.builder(Platforms.X).build().wrap(HttpClient.newHttpClient());
    }

    private static void refuse(Platform platform, Reply reply) {
        Guard.builder(platform)
                .build()
                .attempt(Call.of("POST", "https://api.example.com/2/tweets"), () -> reply)
                .peekLeft(block -> System.out.println("Refused: " + block.rule()));
    }
}
