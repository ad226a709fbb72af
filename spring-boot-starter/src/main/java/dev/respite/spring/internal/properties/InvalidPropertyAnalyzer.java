package dev.respite.spring.internal.properties;

import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Shows a bad property as Boot's short failure report, in place of a stack trace. */
final class InvalidPropertyAnalyzer extends AbstractFailureAnalyzer<Key.Invalid> {
    @Override
    protected FailureAnalysis analyze(Throwable rootFailure, Key.Invalid cause) {
        return new FailureAnalysis(String.valueOf(cause.getMessage()), "Correct the property.", cause);
    }
}
