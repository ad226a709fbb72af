package dev.respite;

import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import dev.respite.http.Call;
import dev.respite.internal.state.Count;
import dev.respite.internal.state.ScopeState;
import dev.respite.internal.sync.RowFormat;
import dev.respite.limit.Allowance;
import dev.respite.limit.Block;
import dev.respite.limit.Store;
import dev.respite.platform.Bucket;
import dev.respite.platform.Budget;
import dev.respite.platform.Platforms;
import dev.respite.platform.Scope;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What users have stored in format 2 must open in every later release. {@code format-2.txt} holds the rows that {@link
 * #fill} wrote in 0.2.0. Never write it anew to make a test pass: a change of the format needs a reader for this one.
 */
class StoredFormatTest extends Scenario {
    private static final Call ME =
            Call.of("GET", "https://api.x.com/2/users/me").account("a");
    private static final Call RATE = Call.of("POST", "https://www.googleapis.com/youtube/v3/videos/rate");

    private final ManualRows rows = new ManualRows();
    private final Store store = rows.store();

    @AfterEach
    void close() {
        store.close();
    }

    private static List<String> released() throws IOException {
        return Files.readAllLines(Path.of("src/test/resources/format-2.txt"));
    }

    private Guard x() {
        return guard(Platforms.X).store(store).build();
    }

    private Guard youTube() {
        return guard(Platforms.YOUTUBE).budget("units", 1_000).store(store).build();
    }

    private Guard http() {
        return guard(Platforms.HTTP)
                .budget(Budget.sliding("calls", 2, ofHours(1)).per(Bucket.eachOf("POST /items")))
                .store(store)
                .build();
    }

    /** Leaves every kind of entry and count in the store. */
    private void fill() {
        try (Guard x = x();
                Guard youTube = youTube();
                Guard http = http();
                Guard meta = guard(Platforms.META).store(store).build()) {
            x.attempt(ME, () -> xWindow(200, 10, 7, 900));
            var _ = x.permit(ME.account("cold"));
            x.hold(Scope.account("held"), START.plusSeconds(600));
            x.hold(Scope.account("released"), START.plusSeconds(600));
            x.release(Scope.account("released"));
            IntStream.range(0, 19)
                    .forEach(i -> youTube.attempt(RATE.tenant("big").job("rate" + i), () -> OK));
            countAdmitted(http, ITEMS, 2);
            http.attempt(ITEMS.job("held"), () -> OK);
            http.reserve(List.of(ITEMS.account("b").job("thread")));
            for (int i = 0; i < 5; i++) {
                http.attempt(Call.of("GET", ITEMS.uri()), () -> OK);
                clock.set(refuse(http, Call.of("GET", ITEMS.uri()), reply(429, ""))
                        .retryAt());
            }
            meta.attempt(FEED, () -> reply(200, "{}", "X-App-Usage: {\"call_count\":60}"));
        }
    }

    @Test
    void theReleasedRowsHoldEveryKindOfCountAndAreWrittenBackUnchanged() throws IOException {
        Set<Class<?>> counts = new HashSet<>();
        for (String line : released()) {
            byte[] content = Base64.getDecoder().decode(line.substring(line.lastIndexOf(' ') + 1));
            RowFormat.Decoded row = RowFormat.decode(content).orElseThrow();

            assertThat(RowFormat.encode(row.key(), row.entry())).isEqualTo(content);
            assertThat(line).contains(' ' + RowFormat.keyText(row.key()) + ' ');
            if (row.entry() instanceof ScopeState state) {
                state.counts().forEach(count -> counts.add(count.getClass()));
            }
        }
        assertThat(counts).containsExactlyInAnyOrder(Count.class.getPermittedSubclasses());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void newGuardsGoOnFromWhatWasStored(boolean byTheRelease) throws IOException {
        if (byTheRelease) {
            released().forEach(rows::restore);
        } else {
            fill();
        }
        clock.set(START.plusSeconds(120));

        assertThat(x().blocks()).extracting(Block::scope).containsExactly(Scope.account("held"));
        assertThat(x().budgets(ME)).extracting(Allowance::used).containsExactly(3L);
        assertThat(youTube().budgets(RATE.tenant("big")))
                .extracting(Allowance::used)
                .containsExactly(850L, 850L);
        assertThat(refuse(http(), ITEMS.job("held"), OK).retryAt()).isEqualTo(START.plusSeconds(3_600));
        assertThat(countAdmitted(http(), ITEMS.account("b"), 2)).isEqualTo(1);
        assertThat(guard(Platforms.META).store(store).build().budgets(FEED))
                .extracting(Allowance::used)
                .containsExactly(60L);
        assertThat(rows.dump()).hasSizeGreaterThan(10);
    }
}
