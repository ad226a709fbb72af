package dev.respite.internal.platforms;

import dev.respite.internal.rules.Address;
import dev.respite.internal.rules.BucketSpec;
import dev.respite.internal.rules.Exchange;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Meta's five products, each with an app limit of its own, and the calls that their published caps count. */
final class MetaProducts {
    static final String GRAPH = "graph";

    static final BucketSpec PRODUCT =
            BucketSpec.of((address, route) -> product(address), GRAPH, "marketing", "instagram", "threads", "whatsapp");

    static final BucketSpec INSTAGRAM_POSTS = ofObject("instagram-posts", address -> isPost(address, "media_publish"));
    static final BucketSpec THREADS_POSTS =
            ofObject("threads-posts", address -> publishesThread(address) && !isReply(address));
    static final BucketSpec THREADS_REPLIES =
            ofObject("threads-replies", address -> publishesThread(address) && isReply(address));
    static final BucketSpec WHATSAPP_MESSAGES = ofObject(
            "whatsapp-messages",
            address -> isPost(address, "messages") && product(address).equals("whatsapp"));

    private static final String PRODUCT_OF = "product of ";
    private static final String REPLY_CONTAINER = "reply container ";
    private static final Pattern CREATED_ID = Pattern.compile("\\{\\s*\"id\"\\s*:\\s*\"(\\d{1,32})\"");

    private MetaProducts() {}

    private static BucketSpec ofObject(String name, Predicate<Address> member) {
        return BucketSpec.of(
                (address, route) -> {
                    String id = member.test(address) ? MetaObjects.named(address) : null;
                    return id == null ? null : id + ' ' + name;
                },
                "<object> " + name);
    }

    private static String product(Address address) {
        String host = address.host();
        String edge = address.segments().size() == 1 ? address.segment(0) : address.segment(1);
        if (host.startsWith("graph.threads.") || edge.startsWith("threads")) {
            return "threads";
        }
        if (host.startsWith("graph.instagram.")) {
            return "instagram";
        }
        if (MetaObjects.isAds(address)) {
            return "marketing";
        }
        // WhatsApp shares these two edges with Messenger and Instagram.
        if ((edge.equals("messages") || edge.equals("media"))
                && "whatsapp".equalsIgnoreCase(address.field("messaging_product"))) {
            return "whatsapp";
        }
        String learned = address.learned(PRODUCT_OF + address.segment(0));
        return learned != null
                ? learned
                : switch (edge) {
                    case "media",
                            "media_publish",
                            "content_publishing_limit",
                            "ig_hashtag_search",
                            "top_media",
                            "recent_media" -> "instagram";
                    case "message_templates", "phone_numbers", "whatsapp_business_profile", "register", "deregister" ->
                        "whatsapp";
                    default -> GRAPH;
                };
    }

    /** Notes what the reply shows of the call's object: its ad account, its product, or that it is a reply to be. */
    static void learn(Exchange x) {
        String adAccount = MetaUsage.adAccount(x);
        if (adAccount != null) {
            MetaObjects.learnAdAccount(x, adAccount);
        }
        String object = x.address().segment(0);
        String product = MetaUsage.product(x);
        if (product != null && object.equals(MetaObjects.id(object))) {
            x.learn(PRODUCT_OF + object, product);
        }
        if (x.status() < 300 && isPost(x.address(), "threads") && x.address().field("reply_to_id") != null) {
            Matcher created = CREATED_ID.matcher(x.startOfBody(64));
            if (created.lookingAt()) {
                x.learn(REPLY_CONTAINER + created.group(1), "");
            }
        }
    }

    private static boolean isPost(Address address, String edge) {
        return address.method().equals("POST")
                && address.segments().size() == 2
                && address.segment(1).equals(edge);
    }

    private static boolean publishesThread(Address address) {
        return isPost(address, "threads_publish")
                || (isPost(address, "threads") && "true".equalsIgnoreCase(address.field("auto_publish_text")));
    }

    /** Posts and replies are published alike. Only the call that made the container tells them apart. */
    private static boolean isReply(Address address) {
        return address.field("reply_to_id") != null
                || address.learned(REPLY_CONTAINER + address.field("creation_id")) != null;
    }
}
