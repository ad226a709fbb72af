package dev.respite.internal.state;

import dev.respite.platform.Scope;
import org.jspecify.annotations.Nullable;

/**
 * Names one entry of an app's state.
 *
 * @param owner the id of the account, tenant or job; empty for the app
 * @param bucket empty for a job
 */
public record Key(Type type, String owner, String bucket) {
    /** Whose entry it is. A job's is a {@link Turn}, and the others' a {@link ScopeState}. */
    public enum Type {
        APP,
        ACCOUNT,
        TENANT,
        JOB
    }

    public static Key app(String bucket) {
        return new Key(Type.APP, "", bucket);
    }

    public static Key account(String account, String bucket) {
        return new Key(Type.ACCOUNT, account, bucket);
    }

    public static Key tenant(String tenant, String bucket) {
        return new Key(Type.TENANT, tenant, bucket);
    }

    public static Key job(String job) {
        return new Key(Type.JOB, job, "");
    }

    public static Key of(Scope scope) {
        if (scope.tenant() != null) {
            return tenant(scope.tenant(), scope.bucket());
        }
        return scope.account() == null ? app(scope.bucket()) : account(scope.account(), scope.bucket());
    }

    public Scope scope() {
        return new Scope(type == Type.ACCOUNT ? owner : null, bucket, type == Type.TENANT ? owner : null);
    }

    public boolean isAppWide() {
        return type == Type.APP;
    }

    // As a record's own, written out since the JIT gives up on those this deep in a call.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Key key && type == key.type && bucket.equals(key.bucket) && owner.equals(key.owner);
    }

    @Override
    public int hashCode() {
        return (31 * owner.hashCode() + bucket.hashCode()) * 31 + type.hashCode();
    }
}
