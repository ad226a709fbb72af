package dev.respite.okhttp;

import java.lang.reflect.Field;
import java.util.Collection;
import okhttp3.Call;
import okhttp3.Callback;
import okhttp3.OkHttpClient;
import org.jspecify.annotations.Nullable;

/**
 * A running call that was enqueued on a plain {@link OkHttpClient}, as {@code newBuilder()} makes of a guarded one. Such
 * a call can end and run again only if its callback is replaced, and OkHttp has no public way to that.
 */
record EnqueuedCall(OkHttpClient client, Object task, Field callbackField, Callback callback) {
    private static final ClassValue<@Nullable Field> CLIENT = fieldNamed("client");
    private static final ClassValue<@Nullable Field> RUNNING = fieldNamed("runningAsyncCalls");
    private static final ClassValue<@Nullable Field> CALL = fieldNamed("this$0");
    private static final ClassValue<@Nullable Field> CALLBACK = fieldNamed("responseCallback");

    /** Null if the call is a blocking one, or a guarded client's own, or if OkHttp's fields are closed to us. */
    static @Nullable EnqueuedCall of(Call call) {
        if (!(read(CLIENT, call) instanceof OkHttpClient client) || client instanceof GuardedClient) {
            return null;
        }
        synchronized (client.dispatcher()) {
            if (read(RUNNING, client.dispatcher()) instanceof Collection<?> tasks) {
                for (Object task : tasks) {
                    Field field = CALLBACK.get(task.getClass());
                    if (call.equals(read(CALL, task))
                            && field != null
                            && read(CALLBACK, task) instanceof Callback own) {
                        return new EnqueuedCall(client, task, field, own);
                    }
                }
            }
        }
        return null;
    }

    /** For the call's own thread, on which OkHttp reads the field once the interceptors return. */
    boolean replaceCallback(Callback other) {
        try {
            callbackField.set(task, other);
            return true;
        } catch (IllegalAccessException _) {
            return false;
        }
    }

    private static @Nullable Object read(ClassValue<@Nullable Field> fields, Object owner) {
        Field field = fields.get(owner.getClass());
        try {
            return field == null ? null : field.get(owner);
        } catch (IllegalAccessException _) {
            return null;
        }
    }

    private static ClassValue<@Nullable Field> fieldNamed(String name) {
        return new ClassValue<@Nullable Field>() {
            @Override
            protected @Nullable Field computeValue(Class<?> type) {
                try {
                    Field field = type.getDeclaredField(name);
                    return field.trySetAccessible() ? field : null;
                } catch (NoSuchFieldException _) {
                    return null;
                }
            }
        };
    }
}
