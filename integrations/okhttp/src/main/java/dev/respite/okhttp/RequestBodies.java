package dev.respite.okhttp;

import dev.respite.http.Call;
import dev.respite.spi.RequestContent;
import java.io.IOException;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Set;
import okhttp3.FormBody;
import okhttp3.MediaType;
import okhttp3.MultipartBody;
import okhttp3.RequestBody;
import okio.BufferedSink;
import okio.ByteString;
import okio.Okio;
import org.jspecify.annotations.Nullable;

/** Tells a guard what it may know of a request's body without using it up. */
final class RequestBodies {
    /** A body of the user's own class often streams without saying {@code isOneShot()}, so only these are read. */
    private static final Set<Class<?>> IN_MEMORY = Set.copyOf(List.of(
            FormBody.class,
            RequestBody.create(new byte[0], null).getClass(),
            RequestBody.create(ByteString.EMPTY, null).getClass()));

    private static final String RETROFIT_WRAPPER = "retrofit2.RequestBuilder$ContentTypeOverridingRequestBody";

    private RequestBodies() {}

    static Call describe(Call call, RequestBody body) {
        RequestBody readable = unwrap(body) instanceof MultipartBody multipart ? fieldsOf(multipart) : body;
        if (readable != null && isInMemory(readable)) {
            MediaType type = readable.contentType();
            call = RequestContent.describe(call, type == null ? null : type.toString(), out -> {
                try (BufferedSink sink = Okio.buffer(Okio.sink(out))) {
                    readable.writeTo(sink);
                }
            });
        }
        return isOneShot(body) ? call.oneShot() : call;
    }

    static boolean isInMemory(RequestBody body) {
        RequestBody own = unwrap(body);
        return own instanceof MultipartBody multipart
                ? multipart.parts().stream().allMatch(part -> isInMemory(part.body()))
                : IN_MEMORY.contains(own.getClass());
    }

    /** OkHttp 4's multipart body does not ask its parts, and Retrofit's wrapper does not ask what it wraps. */
    private static boolean isOneShot(RequestBody body) {
        RequestBody own = unwrap(body);
        return own.isOneShot()
                || own.isDuplex()
                || hasUnknownLength(own)
                || (own instanceof MultipartBody multipart
                        && multipart.parts().stream().anyMatch(part -> isOneShot(part.body())));
    }

    /** Such a body mostly copies a stream. Written again it would be empty, and no length would give that away. */
    private static boolean hasUnknownLength(RequestBody body) {
        try {
            return body.contentLength() < 0;
        } catch (IOException e) {
            return true;
        }
    }

    /** The form without its files, since the token or the chat may come after a video. */
    private static @Nullable RequestBody fieldsOf(MultipartBody multipart) {
        List<MultipartBody.Part> fields =
                multipart.parts().stream().filter(part -> isField(part.body())).toList();
        MultipartBody.Builder form = new MultipartBody.Builder(multipart.boundary()).setType(multipart.type());
        fields.forEach(form::addPart);
        return fields.isEmpty() ? null : form.build();
    }

    private static boolean isField(RequestBody part) {
        MediaType type = part.contentType();
        try {
            return isInMemory(part)
                    && RequestContent.mayHoldFields(type == null ? null : type.toString())
                    && part.contentLength() < Call.MAX_CONTENT_BYTES;
        } catch (IOException e) {
            return false;
        }
    }

    /** Retrofit wraps the body of a method whose {@code @Headers} give a content type. */
    private static RequestBody unwrap(RequestBody body) {
        if (!body.getClass().getName().equals(RETROFIT_WRAPPER)) {
            return body;
        }
        try {
            Field delegate = body.getClass().getDeclaredField("delegate");
            return delegate.trySetAccessible() ? (RequestBody) delegate.get(body) : body;
        } catch (ReflectiveOperationException e) {
            return body;
        }
    }
}
