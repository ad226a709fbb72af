package dev.respite.internal.platforms;

import dev.respite.internal.rules.Address;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Which daily quota a YouTube call draws on, and at what price. Source: developers.google.com/youtube/v3/determine_quota_cost. */
final class YouTubeQuotas {
    /** Every other read costs 1, and every other write 50. */
    private static final Map<String, Integer> UNITS = Map.of(
            "GET captions", 50,
            "GET captions/*", 200,
            "POST captions", 400,
            "PUT captions", 450,
            "GET liveChat/messages", 5);

    /** By these a call is known that names only the end of its URL, as in {@code /videos}. */
    private static final Pattern RESOURCE =
            Pattern.compile("activities|captions|channel(s|Banners|Sections)|comment(s|Threads)"
                    + "|i18n\\w+|live[A-Z]\\w+|members(hipsLevels)?|playlist(s|Images|Items)|search|subscriptions|superChatEvents"
                    + "|thumbnails|video(s|s:batchGetStats|AbuseReportReasons|Categories)|watermarks");

    private YouTubeQuotas() {}

    /** The chunks of a resumable upload are paid for by the request that began it, so no bucket holds them back. */
    static boolean isChunk(Address address) {
        return address.hasParameter("upload_id");
    }

    /** The quota's name, or null for a URL that is no method of a YouTube API. */
    static @Nullable String quota(Address address) {
        String host = address.host();
        if (host.startsWith("youtubeanalytics.") || host.startsWith("youtubereporting.")) {
            // These are APIs of their own, with their own quotas.
            return host.substring("youtube".length(), host.indexOf('.'));
        }
        return switch (method(address)) {
            case "" -> null;
            case "GET search" -> "search";
            case "POST videos" -> "uploads";
            case "GET videos:batchGetStats" -> "batch-stats";
            default -> "units";
        };
    }

    static int units(Address address) {
        return UNITS.getOrDefault(method(address), address.isRead() ? 1 : 50);
    }

    /** Such as {@code POST videos/rate}, or an empty string. */
    private static String method(Address address) {
        int index = resourceIndex(address);
        String resource = address.segment(index);
        if (resource.isEmpty()) {
            return "";
        }
        String next = address.segment(index + 1);
        String rest = next.isEmpty() ? "" : resource.equals("captions") ? "/*" : '/' + next;
        return (isChunk(address) ? "POST" : address.method()) + ' ' + resource + rest;
    }

    private static int resourceIndex(Address address) {
        List<String> segments = address.segments();
        int api = segments.indexOf("youtube");
        if (api >= 0 && address.segment(api + 1).equals("v3")) {
            return api + 2;
        }
        for (int i = 0; i < segments.size(); i++) {
            if (RESOURCE.matcher(segments.get(i)).matches()) {
                // Another Google API, such as /drive/v3/files/1/comments, has its own name before the version.
                return segments.subList(0, i).indexOf("v3") > 0 ? -1 : i;
            }
        }
        return -1;
    }
}
