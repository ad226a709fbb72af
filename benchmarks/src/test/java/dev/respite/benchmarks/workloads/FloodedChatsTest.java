package dev.respite.benchmarks.workloads;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FloodedChatsTest {

    @ParameterizedTest
    @ValueSource(strings = {"flood-telegram", "flood-slack", "flood-discord"})
    void oneFloodedChatOfAThousandDelaysNoOther(String workload) {
        Options options = new Options(new String[] {workload, "contenders=guard"});

        Comparison results = options.run(options.choose(Workloads.ALL).get(0));

        assertThat(results.mean(Contender.GUARD, FloodedChats.OTHERS_LATE)).isZero();
        assertThat(results.mean(Contender.GUARD, Figure.REFUSED_SHARE)).isLessThan(1);
        assertThat(results.mean(Contender.GUARD, Figure.LOST)).isZero();
        assertThat(results.mean(Contender.GUARD, Figure.DOUBLED)).isZero();
    }
}
