package dev.respite;

import dev.respite.platform.Platforms;
import java.lang.reflect.Method;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/**
 * For the profile {@code mutation} alone. Each JVM that PIT forks finds its tests by running them all once, before it
 * inserts a mutant. That run only lists them, so this skips their bodies.
 */
public final class QuickDiscovery implements InvocationInterceptor {
    public QuickDiscovery() {
        // A table built under one mutant would stay broken, and seem to kill all later ones.
        var _ = Platforms.all();
    }

    @Override
    public void interceptTestMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> method, ExtensionContext context)
            throws Throwable {
        if (isListing()) {
            invocation.skip();
        } else {
            invocation.proceed();
        }
    }

    @Override
    public void interceptTestTemplateMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> method, ExtensionContext context)
            throws Throwable {
        interceptTestMethod(invocation, method, context);
    }

    private static boolean isListing() {
        return StackWalker.getInstance()
                .walk(frames -> frames.anyMatch(frame -> frame.getClassName().endsWith(".MutationTestMinion")
                        && frame.getMethodName().equals("findTestsForTestClasses")));
    }
}
