package dev.respite.redis;

import dev.respite.testkit.RedisServer;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Skips tests where {@code redis-server} is not installed. With {@code CI=true} they run, and so fail. */
@Retention(RetentionPolicy.RUNTIME)
@Inherited
@ExtendWith(NeedsRedis.Condition.class)
public @interface NeedsRedis {
    /** Decides, and says so on the console. */
    final class Condition implements ExecutionCondition {
        private static final boolean RUN = Boolean.parseBoolean(System.getenv("CI")) || RedisServer.isInstalled();

        @Override
        public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
            if (RUN) {
                return ConditionEvaluationResult.enabled("redis-server is installed or required");
            }
            System.err.println("SKIPPED " + context.getDisplayName() + ": install redis-server to run it");
            return ConditionEvaluationResult.disabled("redis-server is not on the PATH");
        }
    }
}
