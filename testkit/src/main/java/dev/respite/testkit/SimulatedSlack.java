package dev.respite.testkit;

import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Slack's Web API at {@code /api/<method>}, and incoming webhooks at any other path. An account is a workspace, which has
 * a limit for each method: 1, 20, 50 or 100 a minute, by the method's tier.
 *
 * <p>{@code chat.postMessage} allows 1 message a second to each {@code channel}, under 300 a minute for the workspace. A
 * webhook allows 1 a second. No header reports a limit. A refusal does not say which one it met, and does not count.
 */
public final class SimulatedSlack extends SimulatedPlatform {
    private static final Duration MINUTE = Duration.ofMinutes(1);
    private static final String API = "/api/";

    // Common methods, by the tiers of https://github.com/slackapi/java-slack-sdk, which takes 20 for an unknown one.
    private static final Map<Integer, List<String>> METHODS_BY_CALLS_A_MINUTE = Map.of(
            1, List.of("apps.connections.open", "rtm.connect"),
            50,
                    List.of(
                            "chat.delete",
                            "chat.scheduleMessage",
                            "chat.update",
                            "conversations.history",
                            "conversations.info",
                            "conversations.open",
                            "conversations.replies",
                            "reactions.add",
                            "users.lookupByEmail"),
            100,
                    List.of(
                            "chat.postEphemeral",
                            "conversations.members",
                            "files.completeUploadExternal",
                            "files.getUploadURLExternal",
                            "users.info",
                            "views.open",
                            "views.publish"),
            600, List.of("auth.test", "chat.getPermalink"));

    private final Map<String, SteadyRates> methods = new HashMap<>();
    private final SteadyRates otherMethods = perMinute(20);
    // Slack allows "short bursts" to a channel and "several hundred" a minute to a workspace, without giving numbers.
    private SteadyRates channels = new SteadyRates(1, Duration.ofSeconds(1), 3);

    public SimulatedSlack(Clock clock) {
        super(clock);
        METHODS_BY_CALLS_A_MINUTE.forEach((calls, names) -> names.forEach(name -> methods.put(name, perMinute(calls))));
        methods.put("chat.postMessage", perMinute(300));
    }

    /** Sets each workspace's limit for a method. For {@code chat.postMessage} that is the limit over all channels. */
    public SimulatedSlack methodLimit(String method, int callsPerMinute) {
        configure(() -> methods.put(method.strip(), perMinute(callsPerMinute)));
        return this;
    }

    /** Replaces the 1 message a second of a channel or webhook, with its burst of 3. */
    public SimulatedSlack channelLimit(int messages, Duration period, int burst) {
        configure(() -> channels = new SteadyRates(messages, period, burst));
        return this;
    }

    private static SteadyRates perMinute(int calls) {
        return new SteadyRates(calls, MINUTE, calls);
    }

    @Override
    Ruling rule(Request request, long now) {
        String path = request.uri().getPath();
        if (!path.startsWith(API)) {
            return webhook(path, now);
        }
        String method = path.substring(API.length());
        String workspace =
                request.account().isEmpty() ? Parameters.find(request, "token").orElse("") : request.account();
        SteadyRates.Bucket calls = methods.getOrDefault(method, otherMethods).at(List.of(workspace, method), now);
        if (!method.equals("chat.postMessage")) {
            return call(List.of(calls), now, () -> "{\"ok\":true}");
        }
        Optional<String> channel = Parameters.find(request, "channel");
        if (channel.isEmpty()) {
            return call(List.of(calls), now, () -> "{\"ok\":false,\"error\":\"channel_not_found\"}");
        }
        return call(
                List.of(calls, channels.at(List.of(workspace, channel.get()), now)),
                now,
                () -> "{\"ok\":true,\"ts\":\"" + now / 1000 + "." + newId().substring(10) + "\"}");
    }

    private Ruling call(List<SteadyRates.Bucket> buckets, long now, Supplier<String> json) {
        long wait = buckets.stream()
                .mapToLong(bucket -> bucket.millisUntilRoom(now))
                .max()
                .orElseThrow();
        if (wait > 0) {
            Map<String, Long> headers = Map.of("retry-after", Windows.secondsRoundedUp(wait));
            return new Ruling(false, () -> reply(429, headers, "{\"ok\":false,\"error\":\"ratelimited\"}"));
        }
        return new Ruling(true, () -> {
            buckets.forEach(bucket -> bucket.charge(now));
            return reply(200, Map.of(), json.get());
        });
    }

    private Ruling webhook(String path, long now) {
        SteadyRates.Bucket webhook = channels.at(path, now);
        long wait = Windows.secondsRoundedUp(webhook.millisUntilRoom(now));
        if (wait > 0) {
            return new Ruling(
                    false, () -> reply(429, Map.of("content-type", "text/html", "retry-after", wait), "rate_limited"));
        }
        return new Ruling(true, () -> {
            webhook.charge(now);
            return reply(200, Map.of("content-type", "text/html"), "ok");
        });
    }
}
