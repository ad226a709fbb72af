package dev.respite.spring.internal.clients;

import static dev.respite.spring.RespiteAttributes.ACCOUNT;
import static dev.respite.spring.RespiteAttributes.BACKGROUND;
import static dev.respite.spring.RespiteAttributes.COST;
import static dev.respite.spring.RespiteAttributes.PRIORITY;

import dev.respite.http.Call;
import dev.respite.internal.config.Spelling;
import dev.respite.spring.RespiteAttributes;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the {@link RespiteAttributes} of a request into its call. */
public final class RequestAttributes {
    private RequestAttributes() {}

    public static Call describe(Call bare, Map<String, Object> attributes, @Nullable String authorization) {
        Object account = attributes.get(ACCOUNT);
        Call call = account == null ? bare.accountFromToken(authorization) : bare.account(account.toString());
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
}
