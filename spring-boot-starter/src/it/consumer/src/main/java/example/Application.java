package example;

import dev.respite.Guard;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootVersion;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** Prints what application.yaml has made of the guards. It sends nothing. */
@SpringBootApplication
public class Application {
    public static void main(String[] args) {
        try (var context = SpringApplication.run(Application.class, args)) {
            AtomicInteger attempts = new AtomicInteger();
            Reply reply = context.getBean("x-prod", Guard.class)
                    .execute(Call.of("POST", "https://api.x.com/2/tweets"), () -> attempts.incrementAndGet() < 4
                            ? Reply.of(429, Map.of("Retry-After", List.of("0.05")), "")
                            : Reply.of(201, Map.of(), ""));
            long units = context.getBean("videos", Guard.class).platform().budget("units").limit();
            System.out.printf(
                    "Boot %s: %d on attempt %d, %d units%n",
                    SpringBootVersion.getVersion(), reply.status(), attempts.get(), units);
        }
    }
}
