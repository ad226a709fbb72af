package dev.respite.platform;

import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.http.Times;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a rule looks at: a call, its reply and the time. Each part is parsed at most once, and only if asked for. */
final class Exchange {
    private static final long UNREAD = Long.MIN_VALUE;

    final Platform platform;
    final Call call;
    final Reply reply;
    final long now;

    private @Nullable Route route;
    private @Nullable Json json;
    private @Nullable Memo memos;
    private long skew = UNREAD;
    private long retryAfter = UNREAD;

    Exchange(Platform platform, Call call, Reply reply, long now) {
        this.platform = platform;
        this.call = call;
        this.reply = reply;
        this.now = now;
    }

    Route route() {
        if (route == null) {
            route = platform.route(call);
        }
        return route;
    }

    int status() {
        return reply.status();
    }

    @Nullable
    String header(String lowerCaseName) {
        return reply.headers().get(lowerCaseName);
    }

    Json json() {
        if (json == null) {
            json = Json.read(reply, platform.jsonPaths, status() < 400 ? platform.successOpensWith : null);
        }
        return json;
    }

    /** Whether a rule asked for the body and did not get all of it. */
    boolean isCutShort() {
        return json != null && json.isCutShort();
    }

    long skew() {
        if (skew == UNREAD) {
            skew = Times.skew(reply.headers(), now);
        }
        return skew;
    }

    long retryAfter() {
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
    long at(double serverMillis) {
        return Double.isNaN(serverMillis) ? Times.NONE : Times.at(serverMillis, now, skew());
    }

    @SuppressWarnings({"unchecked", "ReferenceEquality"}) // A memo holds what this very function returned.
    <T> T once(Function<Exchange, T> reader) {
        for (Memo memo = memos; memo != null; memo = memo.next) {
            if (memo.reader == reader) {
                return (T) memo.value;
            }
        }
        T value = reader.apply(this);
        memos = new Memo(reader, value, memos);
        return value;
    }

    private record Memo(
            Object reader, Object value, @Nullable Memo next) {}
}
