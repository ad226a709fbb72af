package dev.respite.internal.rules;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.internal.parse.JsonValues;
import dev.respite.internal.parse.Times;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a rule looks at: a call, its reply and the time. Each part is parsed at most once, and only if asked for. */
public final class Exchange {
    private static final long UNREAD = Long.MIN_VALUE;

    private final Rulebook rulebook;
    private final Call call;
    private final Reply reply;
    private final long now;

    private @Nullable Route route;
    private @Nullable JsonValues json;
    private @Nullable Result results;
    private long skew = UNREAD;
    private long retryAfter = UNREAD;

    Exchange(Rulebook rulebook, Call call, Reply reply, long now) {
        this.rulebook = rulebook;
        this.call = call;
        this.reply = reply;
        this.now = now;
    }

    /** One item of the batch that this exchange carried. */
    public Exchange item(Call itemCall, Reply itemReply) {
        return new Exchange(rulebook, itemCall, itemReply, now);
    }

    PlatformSpec platform() {
        return rulebook.platform;
    }

    public Call call() {
        return call;
    }

    public Reply reply() {
        return reply;
    }

    /** When the reply arrived, in epoch milliseconds. */
    public long now() {
        return now;
    }

    public Route route() {
        if (route == null) {
            route = rulebook.route(call);
        }
        return route;
    }

    public Address address() {
        return route().address;
    }

    /** Has the guard remember a fact for {@link Address#learned}. It already applies to this call. */
    public void learn(String key, String value) {
        if (rulebook.memory != null) {
            rulebook.memory.learn(key, value);
            route = null;
        }
    }

    /** The first bytes of the body as text, or nothing if it cannot be read. */
    public String startOfBody(int bytes) {
        try (InputStream body = reply.open(JsonValues.LIMIT)) {
            return new String(body.readNBytes(bytes), UTF_8).strip();
        } catch (IOException | RuntimeException unreadable) {
            return "";
        }
    }

    public int status() {
        return reply.status();
    }

    public @Nullable String header(String lowerCaseName) {
        return reply.headers().get(lowerCaseName);
    }

    JsonValues json() {
        if (json == null) {
            json = JsonValues.read(reply, platform().jsonPaths, status() < 400 ? platform().successOpensWith : null);
        }
        return json;
    }

    /** Whether a rule asked for the body and did not get all of it. */
    public boolean isCutShort() {
        return json != null && json.isCutShort();
    }

    /** Whether a rule asked for the body, and it broke off or stalled. */
    boolean isBroken() {
        return json != null && json.isBroken();
    }

    long skew() {
        if (skew == UNREAD) {
            skew = Times.skew(reply.headers(), now);
        }
        return skew;
    }

    public long retryAfter() {
        if (retryAfter == UNREAD) {
            retryAfter = Times.retryAfter(reply.headers(), now);
        }
        return retryAfter;
    }

    void ignoreRetryAfter() {
        retryAfter = Times.NONE;
    }

    boolean isCached() {
        String age = header("age");
        return age != null && Times.number(age) > 0;
    }

    /** An instant on the server's clock, moved to ours. */
    public long at(double serverMillis) {
        if (Double.isNaN(serverMillis)) {
            return Times.NONE;
        }
        Memory memory = rulebook.memory;
        long lag = skew() != 0 || memory == null ? 0 : memory.clockLag.of(this, serverMillis);
        return Times.at(serverMillis + lag, now, skew());
    }

    /** What a function makes of this exchange, worked out once however many rules ask. */
    @SuppressWarnings({"unchecked", "ReferenceEquality"}) // Each result is filed under the function that returned it.
    public <T> T once(Function<Exchange, T> reader) {
        for (Result known = results; known != null; known = known.next) {
            if (known.reader == reader) {
                return (T) known.value;
            }
        }
        T value = reader.apply(this);
        results = new Result(reader, value, results);
        return value;
    }

    private record Result(
            Function<Exchange, ?> reader,
            Object value,
            @Nullable Result next) {}
}
