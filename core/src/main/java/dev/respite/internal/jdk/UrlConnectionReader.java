package dev.respite.internal.jdk;

import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.http.ReplyReader;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the status and headers of an {@link HttpURLConnection}, and the status in its exception. */
public final class UrlConnectionReader implements ReplyReader {
    /** The message of the plain {@link IOException} that {@code getInputStream()} throws for an error status. */
    private static final Pattern ERROR = Pattern.compile("Server returned HTTP response code: (\\d{3}) for URL");

    @Override
    public @Nullable Reply read(Object outcome) {
        if (outcome instanceof IOException failure) {
            Matcher error = ERROR.matcher(String.valueOf(failure.getMessage()));
            // It does not say whether it answers a write, or the GET that a 303 made of a write that went through.
            return error.lookingAt()
                    ? Reply.of(Integer.parseInt(error.group(1)), Map.of(), null).afterRedirect()
                    : null;
        }
        try {
            return outcome instanceof HttpURLConnection connection
                    ? replyOf(connection, InputStream::nullInputStream).closing(connection::disconnect)
                    : null;
        } catch (IOException e) {
            // The connection remembers it, and throws it again at the caller.
            return null;
        }
    }

    /** After a redirect the method is GET, which tells a guard that the write itself was not refused. */
    public static Reply replyOf(HttpURLConnection connection, Reply.Body body) throws IOException {
        int status = connection.getResponseCode();
        Map<String, List<String>> headers = new HashMap<>(connection.getHeaderFields());
        headers.remove(null); // The status line.
        return Reply.ofStream(status, headers, body)
                .to(Call.of(connection.getRequestMethod(), connection.getURL().toString()));
    }
}
