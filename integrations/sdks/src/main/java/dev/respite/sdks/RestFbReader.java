package dev.respite.sdks;

import static java.util.Objects.requireNonNullElse;

import com.restfb.ApiResult;
import com.restfb.DebugHeaderInfo;
import com.restfb.DebugHeaderInfo.BusinessUseCaseUsage;
import com.restfb.DebugHeaderInfo.HeaderUsage;
import com.restfb.DebugHeaderInfo.InnerBusinessUseCaseUsage;
import com.restfb.WebRequestor;
import com.restfb.exception.FacebookException;
import com.restfb.exception.FacebookGraphException;
import com.restfb.exception.FacebookNetworkException;
import com.restfb.json.JsonArray;
import com.restfb.json.JsonObject;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.http.ReplyReader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** RestFB. Its exceptions keep no headers, only the usage that it parsed from them, which is written back here. */
final class RestFbReader implements ReplyReader {
    @Override
    public @Nullable Reply read(Object outcome) {
        if (outcome instanceof FacebookGraphException failure) {
            int status = requireNonNullElse(failure.getHttpStatusCode(), 400);
            return answering(Reply.of(status, headers(failure.getDebugHeaderInfo()), body(failure)), failure);
        }
        if (outcome instanceof FacebookNetworkException failure && failure.getHttpStatusCode() != null) {
            Reply reply = answering(Reply.of(failure.getHttpStatusCode(), Map.of(), null), failure);
            // RestFB has dropped the body and any redirect, so nothing shows that a write did not take effect.
            return reply.call().filter(Call::isRead).isPresent() ? reply : reply.afterRedirect();
        }
        if (outcome instanceof ApiResult<?> result && result.getResponseHeaders() != null) {
            Reply reply = Reply.of(200, result.getResponseHeaders(), null);
            return SdkReader.answering(reply, result.getHttpMethod(), result.getRequestUrl());
        }
        if (outcome instanceof WebRequestor.Response response && response.getStatusCode() != null) {
            return Reply.of(
                    response.getStatusCode(), requireNonNullElse(response.getHeaders(), Map.of()), response.getBody());
        }
        return null;
    }

    private static Reply answering(Reply reply, FacebookException failure) {
        return failure.getInfoData()
                .map(request -> SdkReader.answering(reply, request.getHttpMethod(), request.getFullEndpoint()))
                .orElse(reply);
    }

    private static String body(FacebookGraphException failure) {
        JsonObject raw = failure.getRawErrorJson();
        if (raw != null && raw.contains("error") && raw.get("error").isObject()) {
            return raw.toString();
        }
        // Login errors come in another shape, and an exception made by hand may have no JSON.
        JsonObject error = new JsonObject().add("message", failure.getErrorMessage());
        add(error, "code", failure.getErrorCode());
        add(error, "error_subcode", failure.getErrorSubcode());
        return new JsonObject().add("error", error).toString();
    }

    private static Map<String, List<String>> headers(@Nullable DebugHeaderInfo info) {
        Map<String, List<String>> headers = new HashMap<>();
        if (info != null) {
            headers.put("x-app-usage", usage(info.getAppUsage()));
            headers.put("x-page-usage", usage(info.getPageUsage()));
            headers.put("x-ad-account-usage", usage(info.getAdAccountUsage()));
            headers.put("x-business-use-case-usage", useCases(info.getBusinessUseCaseUsage()));
        }
        return headers;
    }

    private static List<String> usage(@Nullable HeaderUsage usage) {
        if (usage == null) {
            return List.of();
        }
        JsonObject json = new JsonObject();
        add(json, "call_count", usage.getCallCount());
        add(json, "total_cputime", usage.getTotalCputime());
        add(json, "total_time", usage.getTotalTime());
        add(json, "call_volume", usage.getCallVolume());
        add(json, "cpu_time", usage.getCpuTime());
        add(json, "acc_id_util_pct", usage.getAccIdUtilPct());
        return json.isEmpty() ? List.of() : List.of(json.toString());
    }

    private static List<String> useCases(@Nullable BusinessUseCaseUsage usage) {
        if (usage == null) {
            return List.of();
        }
        JsonObject json = new JsonObject();
        for (String id : usage.getBusinessIds()) {
            JsonArray entries = new JsonArray();
            for (InnerBusinessUseCaseUsage useCase : usage.get(id)) {
                JsonObject entry = new JsonObject().add("type", useCase.getType());
                add(entry, "call_count", useCase.getCallCount());
                add(entry, "total_cputime", useCase.getTotalCputime());
                add(entry, "total_time", useCase.getTotalTime());
                add(entry, "estimated_time_to_regain_access", useCase.getEstimatedTimeToRegainAccess());
                entries.add(entry);
            }
            json.add(id, entries);
        }
        return List.of(json.toString());
    }

    private static void add(JsonObject json, String name, @Nullable Number value) {
        if (value != null) {
            json.add(name, value.doubleValue());
        }
    }
}
