package dev.respite.spring.internal.clients;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.respite.http.Call;
import java.lang.reflect.Field;
import java.net.URLEncoder;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpEntity;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.http.client.MultipartBodyBuilder;
import org.springframework.util.MultiValueMap;

/** Shows a guard the text fields of one of Spring's forms, without writing it. Its files may be long, or streams. */
public final class FormFields {
    private FormFields() {}

    /**
     * The call with the form's fields as its content.
     *
     * @param writer Spring's writer of a body, which keeps the value that it will write in a field
     * @return null if it is not the writer of a form
     */
    public static @Nullable Call describe(Call call, Object writer) {
        if (!writer.getClass().getName().startsWith("org.springframework.")) {
            return null;
        }
        for (Field field : writer.getClass().getDeclaredFields()) {
            Object value = Fields.read(writer, field.getName());
            // Headers are such a map too, in Spring 6.
            if (!(value instanceof HttpHeaders)
                    && (value instanceof MultipartBodyBuilder builder ? builder.build() : value)
                            instanceof MultiValueMap<?, ?> form) {
                return call.content(MediaType.APPLICATION_FORM_URLENCODED_VALUE, encode(form));
            }
        }
        return null;
    }

    private static byte[] encode(MultiValueMap<?, ?> form) {
        StringJoiner text = new StringJoiner("&");
        form.forEach((name, parts) -> {
            for (Object part : parts) {
                Object value = part instanceof HttpEntity<?> entity ? entity.getBody() : part;
                if (value instanceof CharSequence || value instanceof Number || value instanceof Boolean) {
                    text.add(URLEncoder.encode(String.valueOf(name), UTF_8) + "="
                            + URLEncoder.encode(value.toString(), UTF_8));
                }
            }
        });
        return text.toString().getBytes(UTF_8);
    }
}
