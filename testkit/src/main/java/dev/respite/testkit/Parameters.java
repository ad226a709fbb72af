package dev.respite.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds a request's parameter in its query or its body. The body's first characters tell JSON, multipart and a form
 * apart, since a call made in process has no {@code Content-Type}.
 */
final class Parameters {
    private static final Pattern JSON_TOKEN =
            Pattern.compile("\"(?<string>(?:[^\"\\\\]++|\\\\.)*+)\"|[{}\\[\\]:,]|[^\\s{}\\[\\]:,\"]++");
    private static final Pattern JSON_ESCAPE = Pattern.compile("\\\\(?:u(\\p{XDigit}{4})|([\"\\\\/]))");

    private Parameters() {}

    /** The first value that is not blank, without the spaces around it. */
    static Optional<String> find(Request request, String name) {
        return inForm(Objects.requireNonNullElse(request.uri().getRawQuery(), ""), name)
                .or(() -> inBody(request.body().stripLeading(), name))
                .map(String::strip)
                .filter(value -> !value.isEmpty());
    }

    private static Optional<String> inBody(String body, String name) {
        if (body.startsWith("{")) {
            return inJson(body, name);
        }
        return body.startsWith("--") ? inMultipart(body, name) : inForm(body, name);
    }

    private static Optional<String> inForm(String form, String name) {
        try {
            return form.replace('&', '\n')
                    .lines()
                    .filter(pair -> pair.startsWith(name + "="))
                    .findFirst()
                    .map(pair -> URLDecoder.decode(pair.substring(name.length() + 1), UTF_8));
        } catch (IllegalArgumentException badEscape) {
            return Optional.empty();
        }
    }

    private static Optional<String> inMultipart(String body, String name) {
        Pattern part = Pattern.compile("(?i:\ncontent-disposition: *form-data; *name=)\"?" + Pattern.quote(name)
                + "\"?\r\n(?:.+\r\n)*\r\n(.*)");
        return part.matcher(body).results().findFirst().map(match -> match.group(1));
    }

    /** Only a member of the outermost object counts: Telegram's {@code reply_parameters} has a chat of its own. */
    private static Optional<String> inJson(String body, String name) {
        String key = '"' + name + '"';
        String last = "";
        String beforeLast = "";
        int depth = 0;
        for (Matcher tokens = JSON_TOKEN.matcher(body); tokens.find(); ) {
            String token = tokens.group();
            if (token.equals("{") || token.equals("[")) {
                depth++;
            } else if (token.equals("}") || token.equals("]")) {
                depth--;
            } else if (depth == 1 && last.equals(":") && beforeLast.equals(key) && !token.equals("null")) {
                String string = tokens.group("string");
                return Optional.of(string == null ? token : unescape(string));
            }
            beforeLast = last;
            last = token;
        }
        return Optional.empty();
    }

    private static String unescape(String string) {
        return JSON_ESCAPE
                .matcher(string)
                .replaceAll(escape -> Matcher.quoteReplacement(
                        escape.group(1) == null
                                ? escape.group(2)
                                : Character.toString(Integer.parseInt(escape.group(1), 16))));
    }
}
