package dev.respite.spring.internal;

import dev.respite.Guard;
import dev.respite.internal.config.Key;
import dev.respite.spring.internal.properties.RespiteProperties;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotationMetadata;

/** Declares a {@link Guard} bean for each app, unless the application has its own of that name. */
public final class GuardRegistrar implements ImportBeanDefinitionRegistrar {
    private final Environment environment;
    private final BeanFactory beans;

    GuardRegistrar(Environment environment, BeanFactory beans) {
        this.environment = environment;
        this.beans = beans;
    }

    @Override
    public void registerBeanDefinitions(AnnotationMetadata metadata, BeanDefinitionRegistry registry) {
        for (String app : RespiteProperties.from(environment).apps().keySet()) {
            if (!registry.isBeanNameInUse(app)) {
                RootBeanDefinition guard = new RootBeanDefinition();
                guard.setTargetType(Guard.class);
                guard.setFactoryBeanName("respiteApps");
                guard.setFactoryMethodName("guard");
                guard.getConstructorArgumentValues().addIndexedArgumentValue(0, app);
                // So that a bad property stops the start, and not the first call.
                guard.setLazyInit(false);
                // GuardCloser closes it.
                guard.setDestroyMethodName("");
                registry.registerBeanDefinition(app, guard);
            } else if (!beans.isTypeMatch(app, Guard.class)) {
                throw new Key("respite.apps")
                        .dot(app)
                        .invalid("Another bean has this name. Rename the app or the bean");
            }
        }
    }
}
