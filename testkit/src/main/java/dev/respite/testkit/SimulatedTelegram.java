package dev.respite.testkit;

import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Telegram's Bot API, at {@code /bot<token>/<method>}. A bot may send 30 messages a second, 1 a second to a chat, and 20
 * in any minute to a group or channel. All methods that send a message count together, and no other method is limited.
 *
 * <p>The token in the path names the bot, and the account is not read. The chat is the {@code chat_id} of the query or
 * the body. A refusal says how long to wait, but not which limit it met, and does not count.
 */
public final class SimulatedTelegram extends SimulatedPlatform {
    private static final Duration SECOND = Duration.ofSeconds(1);
    private static final Pattern PATH = Pattern.compile("/bot(?<bot>[^/]+)/(?<method>\\w+)");
    private static final Pattern SENDS_A_MESSAGE = Pattern.compile("send(?!chataction)\\w+|(copy|forward)messages?");

    // The rates are from https://core.telegram.org/bots/faq, which allows "short bursts" without giving their size.
    private SteadyRates bots = new SteadyRates(30, SECOND, 30);
    private SteadyRates chats = new SteadyRates(1, SECOND, 3);
    private SlidingWindows groups = new SlidingWindows(20, Duration.ofMinutes(1));

    public SimulatedTelegram(Clock clock) {
        super(clock);
    }

    /** Replaces a bot's 30 messages a second, as paid broadcasts do. */
    public SimulatedTelegram botLimit(int messagesPerSecond) {
        configure(() -> bots = new SteadyRates(messagesPerSecond, SECOND, messagesPerSecond));
        return this;
    }

    /** Replaces a chat's 1 message a second, with its burst of 3. */
    public SimulatedTelegram chatLimit(int messages, Duration period, int burst) {
        configure(() -> chats = new SteadyRates(messages, period, burst));
        return this;
    }

    /** Replaces the 20 messages a minute of a group or channel. */
    public SimulatedTelegram groupLimit(int messages, Duration window) {
        configure(() -> groups = new SlidingWindows(messages, window));
        return this;
    }

    @Override
    Ruling rule(Request request, long now) {
        Matcher path = PATH.matcher(request.uri().getPath());
        if (!path.matches()) {
            return new Ruling(true, () -> error(404, "Not Found"));
        }
        if (!SENDS_A_MESSAGE
                .matcher(path.group("method").toLowerCase(Locale.ROOT))
                .matches()) {
            return new Ruling(true, () -> success("true"));
        }
        Optional<String> chatId = Parameters.find(request, "chat_id");
        return chatId.isEmpty()
                ? new Ruling(true, () -> error(400, "Bad Request: chat_id is empty"))
                : message(path.group("bot"), chatId.get().toLowerCase(Locale.ROOT), now);
    }

    private Ruling message(String token, String chatId, long now) {
        SteadyRates.Bucket bot = bots.at(token, now);
        SteadyRates.Bucket chat = chats.at(List.of(token, chatId), now);
        SlidingWindows.Window group = groups.at(List.of(token, chatId), now);
        long wait = Math.max(bot.millisUntilRoom(now), Math.max(chat.millisUntilRoom(now), group.millisUntilRoom(now)));
        if (wait > 0) {
            return new Ruling(false, () -> tooManyRequests(Windows.secondsRoundedUp(wait)));
        }
        return new Ruling(true, () -> {
            bot.charge(now);
            chat.charge(now);
            // A private chat has a positive id. Groups and channels have a negative one, or a username.
            if (chatId.startsWith("-") || chatId.startsWith("@")) {
                group.charge(now);
            }
            return success("{\"message_id\":" + accepted() + ",\"date\":" + now / 1000 + "}");
        });
    }

    private Response success(String result) {
        return reply(200, Map.of(), "{\"ok\":true,\"result\":" + result + "}");
    }

    private Response error(int status, String description) {
        return reply(
                status,
                Map.of(),
                "{\"ok\":false,\"error_code\":" + status + ",\"description\":\"" + description + "\"}");
    }

    private Response tooManyRequests(long seconds) {
        return reply(
                429,
                Map.of("retry-after", seconds),
                "{\"ok\":false,\"error_code\":429,\"description\":\"Too Many Requests: retry after " + seconds
                        + "\",\"parameters\":{\"retry_after\":" + seconds + "}}");
    }
}
