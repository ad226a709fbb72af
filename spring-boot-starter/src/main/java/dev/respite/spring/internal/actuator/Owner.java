package dev.respite.spring.internal.actuator;

import dev.respite.platform.Scope;
import java.util.Locale;

/** Whose calls a scope covers, as the endpoint's filter and the meters' tag name it. */
enum Owner {
    APP,
    TENANT,
    ACCOUNT;

    static Owner of(Scope scope) {
        return scope.isAppWide() ? APP : scope.tenant() != null ? TENANT : ACCOUNT;
    }

    boolean owns(Scope scope) {
        return of(scope) == this;
    }

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
