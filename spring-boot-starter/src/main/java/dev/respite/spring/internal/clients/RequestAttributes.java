package dev.respite.spring.internal.clients;

import static dev.respite.spring.RespiteAttributes.ACCOUNT;
import static dev.respite.spring.RespiteAttributes.BACKGROUND;
import static dev.respite.spring.RespiteAttributes.COST;
import static dev.respite.spring.RespiteAttributes.JOB;
import static dev.respite.spring.RespiteAttributes.PRIORITY;
import static dev.respite.spring.RespiteAttributes.TARGET;
import static dev.respite.spring.RespiteAttributes.TENANT;

import dev.respite.http.Call;
import dev.respite.internal.config.Spelling;
import dev.respite.spring.RespiteAttributes;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;

/** Reads the {@link RespiteAttributes} of a request into its call. */
public final class RequestAttributes {
    private RequestAttributes() {}

    /** Give the call its content first, since a token may travel there. */
    public static Call describe(Call bare, Map<String, Object> attributes, HttpHeaders headers) {
        Call call = named(bare, attributes.get(ACCOUNT), Call::account).accountFromHeaders(headers::getFirst);
        call = named(call, attributes.get(JOB), Call::job);
        call = named(call, attributes.get(TENANT), Call::tenant);
        call = named(call, attributes.get(TARGET), Call::target);
        Object cost = attributes.get(COST);
        if (cost != null) {
            try {
                call = call.cost(Integer.parseInt(cost.toString().strip()));
            } catch (NumberFormatException e) {
                throw new IllegalArgumentException("The attribute " + COST + " must be a whole number", e);
            }
        }
        Object priority = attributes.get(PRIORITY);
        return switch (priority == null ? "normal" : Spelling.uniform(priority.toString())) {
            case "normal" -> call;
            case BACKGROUND -> call.background();
            default ->
                throw new IllegalArgumentException(
                        "The attribute " + PRIORITY + " must be normal or background, not '" + priority + "'");
        };
    }

    private static Call named(Call call, @Nullable Object id, BiFunction<Call, String, Call> naming) {
        return id == null ? call : naming.apply(call, id.toString());
    }
}
