package dev.respite.sdks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.facebook.ads.sdk.APIContext;
import com.facebook.ads.sdk.APIRequest;
import com.facebook.ads.sdk.APIRequest.RequestHelper;
import com.facebook.ads.sdk.APIRequest.ResponseWrapper;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import dev.respite.http.Call;
import dev.respite.okhttp.CallTag;
import java.io.File;
import java.io.IOException;
import java.net.URLDecoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import okhttp3.MediaType;
import okhttp3.MultipartBody;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** Translates between Meta's SDK and OkHttp, in the formats of the SDK's own blocking executor. */
record MetaRequests(OkHttpClient client, BiFunction<APIContext, Call, Call> describe) {
    private static final Gson GSON = new GsonBuilder().disableHtmlEscaping().create();

    okhttp3.Call newCall(String method, String url, Map<String, Object> parameters, APIContext context)
            throws IOException {
        Request.Builder request = new Request.Builder().header("User-Agent", APIRequest.USER_AGENT);
        if (method.equals("GET")) {
            request.url(RequestHelper.constructUrlString(url, parameters));
            request.tag(CallTag.class, call -> describe.apply(context, call));
        } else {
            Map<String, List<String>> fields = new LinkedHashMap<>();
            request.url(url).method(method, multipart(parameters, fields));
            request.tag(CallTag.class, call -> describe.apply(context, Forms.describe(call, fields)));
        }
        return client.newCall(request.build());
    }

    /** The body. Its text fields are also put in a map, so that the guard finds the token or a batch behind a file. */
    private static RequestBody multipart(Map<String, Object> parameters, Map<String, List<String>> fields)
            throws IOException {
        MultipartBody.Builder body = new MultipartBody.Builder().setType(MultipartBody.FORM);
        for (Map.Entry<String, Object> parameter : parameters.entrySet()) {
            String name = parameter.getKey();
            if (parameter.getValue() instanceof File file) {
                MediaType type = MediaType.parse(RequestHelper.getContentTypeForFile(file));
                body.addFormDataPart(name, file.getName(), RequestBody.create(file, type));
            } else if (parameter.getValue() instanceof byte[] bytes) {
                body.addFormDataPart(name, "chunkfile", RequestBody.create(bytes, (MediaType) null));
            } else {
                String text = text(parameter.getValue());
                body.addFormDataPart(name, text);
                fields.put(name, List.of(text));
            }
        }
        return parameters.isEmpty() ? RequestBody.create(new byte[0], (MediaType) null) : body.build();
    }

    /** The SDK's way of writing maps and lists is private, but it shows in the queries that the SDK builds. */
    static String text(@Nullable Object value) throws IOException {
        if (!(value instanceof Map || value instanceof List)) {
            return String.valueOf(value);
        }
        String query = RequestHelper.constructUrlString("", Map.of("", value));
        return URLDecoder.decode(query.substring("?=".length()), UTF_8);
    }

    /** Reads the response to its end and closes it. */
    static ResponseWrapper read(Response response) throws IOException {
        try (response) {
            Map<String, List<String>> headers = new LinkedHashMap<>();
            headers.put(MetaReader.STATUS_LINE, List.of("HTTP/1.1 " + response.code() + " " + response.message()));
            response.headers().names().forEach(name -> headers.put(name, response.headers(name)));
            return new ResponseWrapper(requireNonNull(response.body()).string(), toJson(headers));
        }
    }

    static String toJson(Map<String, List<String>> headers) {
        return GSON.toJson(headers);
    }
}
