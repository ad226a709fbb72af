package dev.respite.redis;

import static dev.respite.redis.Fixtures.START;

import dev.respite.limit.Ledger;
import dev.respite.platform.Scope;
import dev.respite.testkit.RedisServer;
import dev.respite.testkit.SettableClock;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;

/** Gives each test a Redis of its own to inspect or to break. */
@NeedsRedis
@Timeout(120)
abstract class OnOwnRedis {
    static final Scope APP = Scope.app();
    static final String HOLDS = "respite:v1:{app}:holds";

    final SettableClock clock = SettableClock.at(START);
    final long now = clock.millis();
    final Stores stores = new Stores();
    RedisServer redis;
    Log log;

    @BeforeEach
    void start() {
        redis = RedisServer.start();
        log = new Log();
    }

    @AfterEach
    void shutDown() {
        stores.close();
        log.close();
        redis.close();
    }

    RedisStore store() {
        return stores.patient(RedisStore.builder(redis.url()));
    }

    /** One more instance of the app. */
    Ledger ledger() {
        return store().open("app", clock);
    }
}
