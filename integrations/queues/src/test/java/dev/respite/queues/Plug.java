package dev.respite.queues;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.concurrent.CountDownLatch;

/** An instance's link to its queue's storage. Once it is pulled the instance can do no more, as if it had died. */
final class Plug {
    private volatile CountDownLatch restored = new CountDownLatch(0);

    <T> T to(Class<T> type, T storage) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, method, args) -> {
            restored.await();
            try {
                return method.invoke(storage, args);
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        }));
    }

    void pull() {
        restored = new CountDownLatch(1);
    }

    void restore() {
        restored.countDown();
    }
}
