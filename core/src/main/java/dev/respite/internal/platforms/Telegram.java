package dev.respite.internal.platforms;

import static dev.respite.internal.rules.ReplyField.json;
import static dev.respite.platform.Kind.WAIT;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.time.temporal.ChronoUnit.SECONDS;

import dev.respite.internal.parse.Times;
import dev.respite.internal.rules.Address;
import dev.respite.internal.rules.BucketSpec;
import dev.respite.internal.rules.BudgetSpec;
import dev.respite.internal.rules.CommonRules;
import dev.respite.internal.rules.Condition;
import dev.respite.internal.rules.EndTime;
import dev.respite.internal.rules.Exchange;
import dev.respite.internal.rules.PlatformSpec;
import dev.respite.internal.rules.ReplyField;
import dev.respite.internal.rules.RuleSpec;
import dev.respite.internal.rules.TableBuilder;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The Telegram Bot API. Messages are counted for each chat over all methods that send one, and for the bot. A refusal
 * does not say which limit it met. Sources: core.telegram.org/bots/faq and github.com/tdlib/telegram-bot-api.
 */
public final class Telegram {
    private static final ReplyField RETRY_AFTER = json("parameters.retry_after");
    private static final ReplyField DESCRIPTION = json("description");
    private static final Pattern WAIT_IN_WORDS = Pattern.compile("(?i)too many requests: retry after (\\d{1,9})");
    private static final EndTime UNTIL = RETRY_AFTER.in(SECONDS).or(EndTime.stated(Telegram::endInWords, DESCRIPTION));
    private static final Condition NAMES_WAIT =
            RETRY_AFTER.isPresent().or(CommonRules.RETRY_AFTER).or(DESCRIPTION.satisfies(WAIT_IN_WORDS.asPredicate()));

    private static final Predicate<String> SENDS_MESSAGE = Pattern.compile(
                    "send(?!chataction|messagedraft|gift|customrequest)[a-z]+|(copy|forward)messages?")
            .asMatchPredicate();

    /** The server answers these with the error of one message, although others were delivered (Client.cpp). */
    private static final Condition SENDS_SEVERAL = new Condition(x ->
                    Set.of("sendmediagroup", "copymessages", "forwardmessages").contains(method(x.address())))
            .or(DESCRIPTION.contains("failed to send message #"));

    private static final BucketSpec MESSAGES =
            BucketSpec.of((address, route) -> sendsMessage(address) ? bot(route) : null, "bot <digest>");
    private static final BucketSpec CHAT = MESSAGES.byTarget(Telegram::chat);
    private static final BucketSpec GROUP = MESSAGES.byTarget(Telegram::group);

    /** All of a bot's messages, or else its calls of one other method. */
    private static final BucketSpec ALL_CHATS = BucketSpec.of(
            (address, route) -> sendsMessage(address) ? bot(route) : botsMethod(address, route),
            "bot <digest> <method>");

    /** What a refusal blocks: the chat's share of {@link #ALL_CHATS}, or the method where no chat is known. */
    private static final BucketSpec REFUSED = BucketSpec.of(
            (address, route) -> {
                String chat = chat(address);
                String calls = chat != null && sendsMessage(address) ? bot(route) : botsMethod(address, route);
                return chat == null ? calls : calls + BucketSpec.FOR + BucketSpec.printable(chat);
            },
            "bot <digest> <method> for <target>");

    public static final PlatformSpec TABLE = new TableBuilder("telegram")
            .hosts("api.telegram.org")
            .routes("/file/{secret}/:folder/:file", "/file/{secret}/**", "/{secret}/**")
            .rules(
                    flood("partly-sent")
                            .status(400, 429)
                            .when(SENDS_SEVERAL.and(NAMES_WAIT))
                            .notARefusal(),
                    flood("flood").status(429).when(NAMES_WAIT),
                    CommonRules.unexplained("telegram").blocks(REFUSED).refusedIf(SENDS_SEVERAL.negate()))
            .budgets(
                    // A paid broadcast is outside the bot's limit.
                    BudgetSpec.sliding("bot", 30, ofSeconds(1))
                            .per(MESSAGES)
                            .costing(address -> "true".equalsIgnoreCase(address.field("allow_paid_broadcast")) ? 0 : 1),
                    // One a second, with the short burst that the FAQ allows.
                    BudgetSpec.sliding("chat", 3, ofSeconds(3)).per(CHAT).perRequest(),
                    BudgetSpec.sliding("group", 20, ofMinutes(1)).per(GROUP))
            .build();

    private Telegram() {}

    private static RuleSpec flood(String id) {
        return RuleSpec.of("telegram." + id, WAIT).blocks(REFUSED).until(UNTIL).mayBeAllOf(ALL_CHATS, REFUSED);
    }

    private static long endInWords(Exchange x) {
        Matcher wait = WAIT_IN_WORDS.matcher(String.valueOf(DESCRIPTION.text(x)));
        return wait.find() ? Times.after(Times.number(wait.group(1)) * 1000, x.now()) : Times.NONE;
    }

    /** The server takes a method in any case, by GET or POST (Query.cpp). */
    private static String method(Address address) {
        return address.segments().size() < 2 || address.segment(0).equals("file")
                ? "file"
                : address.lastSegment().toLowerCase(Locale.ROOT);
    }

    private static boolean sendsMessage(Address address) {
        return SENDS_MESSAGE.test(method(address));
    }

    /** The bot, by the digest of its token that the route's name holds. */
    private static String bot(String route) {
        int from = route.indexOf('#');
        int to = route.indexOf('/', from);
        return "bot " + (from < 0 ? "unknown" : route.substring(from, to < 0 ? route.length() : to));
    }

    private static String botsMethod(Address address, String route) {
        String method = method(address);
        return bot(route)
                + ' '
                + (method.length() <= 64 && method.chars().allMatch(Character::isLetter) ? method : "unknown");
    }

    /** A channel's username is the same in any case. */
    private static @Nullable String chat(Address address) {
        String chat = address.target("chat_id");
        return chat == null ? null : chat.toLowerCase(Locale.ROOT);
    }

    /** A private chat has a positive id. A group or channel has a negative one, or a username. */
    private static @Nullable String group(Address address) {
        String chat = chat(address);
        return chat != null && (chat.startsWith("-") || chat.startsWith("@")) ? chat : null;
    }
}
