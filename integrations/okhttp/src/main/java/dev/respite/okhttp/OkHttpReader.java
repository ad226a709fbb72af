package dev.respite.okhttp;

import dev.respite.http.Reply;
import dev.respite.http.ReplyReader;
import okhttp3.Response;
import okhttp3.ResponseBody;
import org.jspecify.annotations.Nullable;
import retrofit2.HttpException;

/**
 * Reads OkHttp's {@code Response}, and Retrofit's {@code Response} and {@code HttpException}. Respite finds it by
 * itself, as a {@link java.util.ServiceLoader} service.
 */
public final class OkHttpReader implements ReplyReader {
    private static final boolean HAS_OKHTTP = isPresent("okhttp3/Response.class");
    private static final boolean HAS_RETROFIT = isPresent("retrofit2/Response.class");

    private static boolean isPresent(String classFile) {
        return OkHttpReader.class.getClassLoader().getResource(classFile) != null;
    }

    @Override
    public @Nullable Reply read(Object outcome) {
        if (HAS_OKHTTP && outcome instanceof Response response) {
            return Responses.answering(response, response.body());
        }
        return HAS_RETROFIT ? readRetrofit(outcome) : null;
    }

    private static @Nullable Reply readRetrofit(Object outcome) {
        Object result = outcome instanceof HttpException failure ? failure.response() : outcome;
        if (!(result instanceof retrofit2.Response<?> response)) {
            return null;
        }
        // A converter has consumed the body of a success, unless the method asks for it raw.
        return Responses.answering(
                response.raw(), response.body() instanceof ResponseBody raw ? raw : response.errorBody());
    }
}
