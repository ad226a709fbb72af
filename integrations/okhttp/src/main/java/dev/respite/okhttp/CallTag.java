package dev.respite.okhttp;

import dev.respite.http.Call;

/**
 * A request tag that gives a call its account, job, tenant, target, priority or cost. In Retrofit, declare a {@code @Tag CallTag} parameter.
 *
 * <pre>{@code
 * builder.tag(CallTag.class, call -> call.account("42").background());
 * }</pre>
 */
@FunctionalInterface
public interface CallTag {
    /** Returns the call as the guard should see it. */
    Call describe(Call call);

    /** A tag that only names the {@linkplain Call#account(String) account}. */
    static CallTag account(String id) {
        return call -> call.account(id);
    }
}
