package dev.respite.spring.internal;

import dev.respite.Guard;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/**
 * Closes the apps' guards after the application's beans are gone. An executor that drains its queue at shutdown still
 * posts through them, and Spring cannot see that it depends on them. Spring destroys beans in the reverse order of their
 * creation, so this one is a post-processor only in order to be created first.
 */
public final class GuardCloser implements BeanFactoryPostProcessor, DisposableBean {
    private final List<Guard> guards = new CopyOnWriteArrayList<>();

    Guard closeLast(Guard guard) {
        guards.add(guard);
        return guard;
    }

    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {}

    @Override
    public void destroy() {
        guards.forEach(Guard::close);
    }
}
