package dev.respite.spring.internal.properties;

import dev.respite.config.InvalidConfigException;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Shows a bad property as Boot's short failure report, in place of a stack trace. */
final class InvalidPropertyAnalyzer extends AbstractFailureAnalyzer<InvalidConfigException> {
    @Override
    protected FailureAnalysis analyze(Throwable rootFailure, InvalidConfigException cause) {
        return new FailureAnalysis(String.valueOf(cause.getMessage()), "Correct the property.", cause);
    }
}
