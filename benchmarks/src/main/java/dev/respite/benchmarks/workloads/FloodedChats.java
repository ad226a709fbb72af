package dev.respite.benchmarks.workloads;

import static dev.respite.benchmarks.workloads.Figure.REFUSED_SHARE;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.respite.benchmarks.workloads.Job.Request;
import dev.respite.platform.Platforms;
import dev.respite.testkit.SimulatedDiscord;
import dev.respite.testkit.SimulatedSlack;
import dev.respite.testkit.SimulatedTelegram;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/**
 * One bot writes to many chats or channels, and floods one of them with ten minutes' worth of messages. The size is the
 * number of chats. All calls have the same account, so only the URL tells the chats apart.
 */
final class FloodedChats {
    private static final int FLOODED = 1_000_000;
    private static final Duration HALF_OF_FLOOD = ofMinutes(5);

    /** Whatever the reason: held back, refused, or with no worker free. */
    static final Figure OTHERS_LATE = new Figure(
            "other chats' messages that waited",
            "%,.0f",
            run -> run.done().stream()
                    .filter(done ->
                            !done.job().dueAfter().isZero() && !done.delay().isZero())
                    .count());

    static final List<Workload> ALL = List.of(
            workload("flood-telegram", FloodedChats::telegram),
            workload("flood-slack", FloodedChats::slack),
            workload("flood-discord", FloodedChats::discord));

    private FloodedChats() {}

    private static Workload workload(String name, Consumer<Scene> setUp) {
        return Workload.of(name, 600, 1000, setUp, OTHERS_LATE.atMost(0), REFUSED_SHARE.atMost(1));
    }

    private static void telegram(Scene scene) {
        Limit bot = Limit.tokenBucket(30, 30);
        scene.platform = Platforms.TELEGRAM;
        scene.server = () -> Server.of(SimulatedTelegram::new);
        flood(
                scene,
                200,
                group -> message(
                        "https://api.telegram.org/bot1:token/sendMessage?chat_id=-" + group,
                        Limit.sliding(20, ofMinutes(1)),
                        Limit.tokenBucket(1, 3),
                        bot));
    }

    private static void slack(Scene scene) {
        Limit workspace = Limit.tokenBucket(5, 300);
        scene.platform = Platforms.SLACK;
        scene.server = () -> Server.of(SimulatedSlack::new);
        flood(
                scene,
                600,
                channel -> message(
                        "https://slack.com/api/chat.postMessage?channel=C" + channel,
                        Limit.tokenBucket(1, 3),
                        workspace));
    }

    private static void discord(Scene scene) {
        Limit bot = Limit.fixed(50, ofSeconds(1)).refusingWith("X-RateLimit-Scope", "global");
        scene.platform = Platforms.DISCORD;
        scene.server = () -> Server.of(SimulatedDiscord::new);
        flood(
                scene,
                600,
                channel -> message(
                        "https://discord.com/api/v10/channels/" + channel + "/messages",
                        bot,
                        Limit.fixed(5, ofSeconds(5))));
    }

    private static Request message(String url, Limit... limits) {
        List<Limit.Draw> draws =
                Stream.of(limits).map(limit -> limit.costing(1)).toList();
        return new Request("POST", URI.create(url), "bot", "", 1, draws);
    }

    /** Each other chat gets a message in each half of the flood, from a second after its start. No limit forbids those. */
    private static void flood(Scene scene, int messages, IntFunction<Request> messageTo) {
        scene.add(messages, messageTo.apply(FLOODED));
        for (int other = 1; other < scene.size; other++) {
            Request message = messageTo.apply(FLOODED + other);
            Duration due = Duration.ofMillis(scene.random.nextLong(1000, HALF_OF_FLOOD.toMillis()));
            scene.add(due, 1, message);
            scene.add(due.plus(HALF_OF_FLOOD), 1, message);
        }
    }
}
