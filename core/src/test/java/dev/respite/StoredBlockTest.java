package dev.respite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.respite.limit.Block;
import dev.respite.platform.Basis;
import dev.respite.platform.Kind;
import dev.respite.platform.Scope;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.ObjectMapper;

/** A block that is stored with its job comes back the same. */
class StoredBlockTest {
    private static final Instant UNTIL = Instant.parse("2026-12-10T15:00:00.123Z");

    record Job(String id, Block block) {}

    static Stream<Block> blocks() {
        return Stream.of(Scope.app(), Scope.account(""), Scope.account("4\"2").bucket("POST /2/tweets"))
                .map(scope -> new Block(Kind.STOP, UNTIL, UNTIL.plusSeconds(1), scope, "x.cap", Basis.GUESS));
    }

    @Test
    void itsTextNamesATurnThatIsLaterThanItsEnd() {
        assertThat(blocks())
                .allSatisfy(block -> assertThat(block.toString()).endsWith("; come back at 2026-12-10T15:00:01.123Z"));
        assertThat(new Block(Kind.WAIT, UNTIL, UNTIL, Scope.app(), "x.cap", Basis.STATED).toString())
                .endsWith("(x.cap)");
    }

    @ParameterizedTest
    @MethodSource("blocks")
    void byADefaultJacksonMapper(Block block) throws Exception {
        ObjectMapper mapper = new ObjectMapper();
        Job job = new Job("post-1", block);

        assertThat(mapper.readValue(mapper.writeValueAsString(job), Job.class)).isEqualTo(job);
    }

    @ParameterizedTest
    @MethodSource("blocks")
    void insideASerializedException(Block block) throws Exception {
        assertThat(((BlockedException) copyOf(new BlockedException(block))).block())
                .isEqualTo(block);
        assertThat(((PartlySentException) copyOf(new PartlySentException(block))).block())
                .isEqualTo(block);
    }

    @Test
    void theExceptionOfASpentBudgetNamesTheSettingThatRaisesIt() {
        Block spent = new Block(Kind.WAIT, UNTIL, UNTIL, Scope.app(), "budget.units", Basis.STATED);

        assertThat(new BlockedException(spent)).hasMessageEndingWith("set budget(\"units\", limit)");
    }

    @Test
    void aMissingFieldIsNamed() {
        var map = blocks().findFirst().orElseThrow().toMap();
        map.remove("until");

        assertThatThrownBy(() -> Block.fromMap(map)).hasMessage("A stored block needs text for until");
    }

    private static Object copyOf(Object original) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(original);
        }
        return new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }
}
