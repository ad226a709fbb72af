package dev.respite.benchmarks.cost;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.respite.http.Call;
import dev.respite.http.Reply;
import dev.respite.platform.Platform;
import dev.respite.platform.Platforms;
import java.io.IOException;
import java.time.Instant;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** From an error reply to its verdict, headers and rules included, beside only parsing its body into a tree. */
@State(Scope.Thread)
public class ErrorReply {
    @Param({"x", "meta", "meta-expired-token", "linkedin", "tiktok", "youtube", "youtube-details", "meta-32-kb"})
    public String sample = "";

    private final ObjectMapper mapper = new ObjectMapper();
    private final Instant now = Instant.now();
    private Call call = Call.of("POST", Fixtures.TWEETS);
    private Platform platform = Platforms.X;
    private Reply reply = Fixtures.reply(200, "");

    @Setup
    public void choose() {
        String meta = "https://graph.facebook.com/v21.0/100000000000001/feed";
        String youTube = "https://www.googleapis.com/youtube/v3/search?q=java";
        switch (sample) {
            case "x" ->
                reply = Fixtures.xWindow(
                        429,
                        json(
                                "{'title':'Too Many Requests','detail':'Too Many Requests','type':'about:blank','status':429}"),
                        0);
            case "meta" ->
                use(
                        meta,
                        403,
                        "{'error':{'message':'(#4) Application request limit reached','type':'OAuthException','is_transient':true,'code':4,'fbtrace_id':'AmadeUpTrace03xK9'}}");
            case "meta-expired-token" ->
                use(
                        meta,
                        400,
                        "{'error':{'message':'Error validating access token: Session has expired','type':'OAuthException','code':190,'error_subcode':463,'fbtrace_id':'AmadeUpTrace03xK9'}}");
            case "linkedin" ->
                use(
                        "https://api.linkedin.com/rest/posts",
                        429,
                        "{'status':429,'serviceErrorCode':101,'code':'TOO_MANY_REQUESTS','message':'Resource level throttle APPLICATION DAY limit for calls to this resource is reached.'}");
            case "tiktok" ->
                use(
                        "https://open.tiktokapis.com/v2/post/publish/video/init/",
                        429,
                        "{'data':{},'error':{'code':'rate_limit_exceeded','message':'Too many calls.','log_id':'20261210150000AAAA0000BBBB1111CC'}}");
            case "youtube" ->
                use(
                        youTube,
                        403,
                        "{'error':{'code':403,'message':'The request cannot be completed because you have exceeded your quota.','errors':[{'message':'The request cannot be completed because you have exceeded your quota.','domain':'youtube.quota','reason':'quotaExceeded'}]}}");
            case "youtube-details" ->
                use(
                        youTube,
                        429,
                        "{'error':{'code':429,'message':'Quota exceeded for limit Search Queries per day','errors':[{'message':'Quota exceeded for limit Search Queries per day','domain':'global','reason':'rateLimitExceeded'}],'status':'RESOURCE_EXHAUSTED','details':[{'@type':'type.googleapis.com/google.rpc.ErrorInfo','reason':'RATE_LIMIT_EXCEEDED','domain':'googleapis.com','metadata':{'service':'youtube.googleapis.com','consumer':'projects/100000000001','quota_metric':'youtube.googleapis.com/search_list','quota_limit':'defaultSearchListPerDayPerProject','quota_unit':'1/d/{project}','quota_limit_value':'100'}}]}}");
            default ->
                use(
                        meta,
                        400,
                        "{'error':{'error_data':[" + "{'blame_field':'targeting','index':12345},".repeat(750)
                                + "{}],'code':17}}");
        }
    }

    private void use(String url, int status, String body) {
        call = Call.of("POST", url);
        platform = Platforms.of(call.uri());
        reply = Fixtures.reply(status, json(body));
    }

    private static String json(String text) {
        return text.replace('\'', '"');
    }

    @Benchmark
    public Object respite() {
        return platform.read(call, reply, now);
    }

    @Benchmark
    public Object jackson() throws IOException {
        return mapper.readTree(reply.body());
    }
}
