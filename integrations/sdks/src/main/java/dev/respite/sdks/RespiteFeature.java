package dev.respite.sdks;

import static java.util.Objects.requireNonNull;

import dev.respite.Guard;
import dev.respite.http.Call;
import jakarta.ws.rs.client.ClientRequestContext;
import jakarta.ws.rs.core.Feature;
import jakarta.ws.rs.core.FeatureContext;
import java.util.function.BiFunction;

/**
 * Puts a JAX-RS client, and so a MicroProfile one, behind a {@link Guard}. Each request waits, and is sent again after a
 * refusal, as in {@link Guard#execute}. A block is a {@link dev.respite.BlockedException} among the causes of the
 * client's {@code ProcessingException}.
 *
 * <pre>{@code
 * Client client = ClientBuilder.newClient().register(new RespiteFeature(guard));
 * }</pre>
 *
 * <p>For {@code @RegisterProvider}, extend it with a constructor that finds the guard.
 */
public class RespiteFeature implements Feature {
    private final JaxRsFilter filter;

    /** Guards every request, with a digest of its token as the account. */
    public RespiteFeature(Guard guard) {
        this(guard, (request, call) -> call);
    }

    /** Guards every request, with a function that may give each call its account, priority or cost. */
    public RespiteFeature(Guard guard, BiFunction<ClientRequestContext, Call, Call> describe) {
        this.filter = new JaxRsFilter(requireNonNull(guard, "guard"), requireNonNull(describe, "describe"));
    }

    @Override
    public final boolean configure(FeatureContext context) {
        context.register(filter, JaxRsFilter.PRIORITY);
        return true;
    }
}
