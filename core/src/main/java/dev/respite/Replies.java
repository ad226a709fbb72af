package dev.respite;

import dev.respite.http.Call;
import dev.respite.http.ReplayStream;
import dev.respite.http.Reply;
import dev.respite.http.ReplyReader;
import dev.respite.internal.Causes;
import dev.respite.internal.Faults;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** Finds the reply in whatever a call returned or threw. */
final class Replies {
    static final Replies INSTALLED = new Replies(installed());

    private final List<ReplyReader> readers;

    private Replies(List<ReplyReader> readers) {
        this.readers = List.copyOf(readers);
    }

    private static List<ReplyReader> installed() {
        List<ReplyReader> readers = new ArrayList<>();
        Iterator<ReplyReader> services = ServiceLoader.load(ReplyReader.class, Replies.class.getClassLoader())
                .iterator();
        try {
            services.forEachRemaining(readers::add);
        } catch (ServiceConfigurationError e) {
            Faults.log("loading a ReplyReader", e);
        }
        readers.add(outcome -> outcome instanceof HttpResponse<?> response ? of(response) : null);
        return readers;
    }

    /** These readers, after one of the user's. */
    Replies with(ReplyReader reader) {
        List<ReplyReader> more = new ArrayList<>(readers);
        more.add(0, reader);
        return new Replies(more);
    }

    @Nullable
    Reply find(@Nullable Object outcome) {
        if (outcome instanceof Reply reply) {
            return reply;
        }
        if (!(outcome instanceof Throwable failure)) {
            return outcome == null ? null : read(outcome);
        }
        for (Throwable cause : Causes.of(failure)) {
            Reply reply = read(cause);
            if (reply != null) {
                return reply;
            }
        }
        return null;
    }

    private @Nullable Reply read(Object outcome) {
        for (int i = 0; i < readers.size(); i++) {
            try {
                Reply reply = readers.get(i).read(outcome);
                if (reply != null) {
                    return reply;
                }
            } catch (Throwable e) {
                Faults.log("a ReplyReader", e);
            }
        }
        return null;
    }

    private static Reply of(HttpResponse<?> response) {
        Object body = response.body();
        int status = response.statusCode();
        Map<String, List<String>> headers = response.headers().map();
        Reply reply;
        if (body instanceof byte[] bytes) {
            reply = Reply.ofBytes(status, headers, bytes);
        } else if (body instanceof ReplayStream stream) {
            reply = Reply.ofStream(status, headers, stream::peek);
        } else if (body instanceof HeldBody held) {
            reply = Reply.ofStream(status, headers, held);
        } else {
            reply = Reply.of(status, headers, body instanceof String text ? text : "");
        }
        HttpResponse<?> first = response;
        while (first.previousResponse().isPresent()) {
            first = first.previousResponse().get();
            reply = first.statusCode() >= 301 && first.statusCode() <= 303 ? reply.afterRedirect() : reply;
        }
        reply = reply.to(Call.of(first.request().method(), first.request().uri()));
        return body instanceof AutoCloseable open ? reply.closing(open) : reply;
    }
}
