package dev.respite.internal.sync;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.respite.internal.state.Entry;
import dev.respite.internal.state.Group;
import dev.respite.internal.state.Hold;
import dev.respite.internal.state.Key;
import dev.respite.internal.state.Line;
import dev.respite.internal.state.Release;
import dev.respite.internal.state.ScopeState;
import dev.respite.internal.state.Turn;
import dev.respite.platform.Basis;
import dev.respite.platform.Kind;
import dev.respite.spi.RowStore;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How an entry is stored, as {@link DataOutput} writes numbers and text. {@code docs/stores.md} describes the format.
 * Rows outlive releases: a released form must stay readable, so a change needs a new letter for its count in
 * {@link CountFormat}, or else a new format number.
 */
public final class RowFormat {
    private static final int FORMAT = 2;
    private static final int NOTHING = 0;
    private static final int SCOPE = 1;
    private static final int TURN = 2;

    private RowFormat() {}

    /** A row's content. It repeats its key, whose text may be only a digest. */
    public record Decoded(Key key, @Nullable Entry entry) {}

    /** Readable where that is possible, and otherwise a digest. */
    public static String keyText(Key key) {
        String type = key.type().name().toLowerCase(Locale.ROOT);
        String text = type + ':' + URLEncoder.encode(key.owner(), UTF_8) + ':' + URLEncoder.encode(key.bucket(), UTF_8);
        // The encoder writes half of a surrogate pair as a question mark, which would give two ids one row.
        if (text.length() <= RowStore.MAX_KEY_LENGTH && !text.contains("%3F")) {
            return text;
        }
        try {
            return type
                    + '#'
                    + HexFormat.of()
                            .formatHex(MessageDigest.getInstance("SHA-256").digest(encode(key, null)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has SHA-256", e);
        }
    }

    public static byte[] encode(Key key, @Nullable Entry entry) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(256);
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeByte(FORMAT);
            writeKey(out, key);
            if (entry instanceof ScopeState state) {
                out.writeByte(SCOPE);
                writeState(out, state);
            } else if (entry instanceof Turn turn) {
                out.writeByte(TURN);
                writeTurn(out, turn);
            } else {
                out.writeByte(NOTHING);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    /** Empty for bytes that are no row of this format. */
    public static Optional<Decoded> decode(byte[] bytes) {
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes))) {
            if (in.readByte() != FORMAT) {
                return Optional.empty();
            }
            Key key = readKey(in);
            return switch (in.readByte()) {
                case SCOPE -> Optional.of(new Decoded(key, readState(in, key)));
                case TURN -> Optional.of(new Decoded(key, readTurn(in)));
                case NOTHING -> Optional.of(new Decoded(key, null));
                default -> Optional.empty();
            };
        } catch (IOException | IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    private static void writeKey(DataOutput out, Key key) throws IOException {
        out.writeUTF(key.type().name());
        out.writeUTF(key.owner());
        out.writeUTF(key.bucket());
    }

    private static Key readKey(DataInput in) throws IOException {
        return new Key(Key.Type.valueOf(in.readUTF()), in.readUTF(), Fields.readName(in));
    }

    private static void writeState(DataOutput out, ScopeState state) throws IOException {
        Fields.writeOptional(out, state.hold(), hold -> {
            out.writeUTF(hold.kind().name());
            out.writeUTF(hold.rule());
            out.writeUTF(hold.basis().name());
            out.writeLong(hold.until());
            out.writeInt(hold.strikes());
            Fields.writeLongs(out, hold.forgetAt(), hold.leasedUntil(), hold.learnedAt());
        });
        Fields.writeOptional(
                out,
                state.release(),
                release -> Fields.writeLongs(out, release.at(), release.until(), release.keepUntil()));
        Fields.writeList(out, state.counts(), count -> CountFormat.write(out, count));
        writeLine(out, state.line());
    }

    private static ScopeState readState(DataInput in, Key key) throws IOException {
        Hold hold = in.readBoolean()
                ? new Hold(
                        Kind.valueOf(in.readUTF()),
                        Fields.readName(in),
                        Basis.valueOf(in.readUTF()),
                        in.readLong(),
                        in.readInt(),
                        in.readLong(),
                        in.readLong(),
                        in.readLong())
                : null;
        Release release = in.readBoolean() ? new Release(in.readLong(), in.readLong(), in.readLong()) : null;
        return new ScopeState(key, hold, release, Fields.readList(in, () -> CountFormat.read(in)), readLine(in));
    }

    private static void writeLine(DataOutput out, Line line) throws IOException {
        Fields.writeList(out, line.groups(), group -> {
            out.writeInt(group.moves());
            Fields.writeLongs(out, group.firstRank(), group.lastRank(), group.firstDue(), group.lastDue());
            out.writeInt(group.booked());
            out.writeInt(group.calls());
            out.writeLong(group.units());
        });
        CountFormat.writeSpending(out, line.reserved());
        Fields.writeOptional(out, line.lastParked(), parked -> Fields.writeLongs(out, parked.rank(), parked.due()));
    }

    private static Line readLine(DataInput in) throws IOException {
        Line line = new Line(
                Fields.readList(
                        in,
                        () -> new Group(
                                in.readInt(),
                                in.readLong(),
                                in.readLong(),
                                in.readLong(),
                                in.readLong(),
                                in.readInt(),
                                in.readInt(),
                                in.readLong())),
                CountFormat.readSpending(in),
                in.readBoolean() ? new Line.Parked(in.readLong(), in.readLong()) : null);
        return line.equals(Line.EMPTY) ? Line.EMPTY : line;
    }

    private static void writeTurn(DataOutput out, Turn turn) throws IOException {
        out.writeUTF(turn.route());
        out.writeLong(turn.due());
        out.writeBoolean(turn.reserved());
        Fields.writeList(out, turn.places(), place -> {
            writeKey(out, place.key());
            out.writeInt(place.units());
            out.writeLong(place.rank());
            out.writeInt(place.moves());
            out.writeLong(place.number());
        });
    }

    private static Turn readTurn(DataInput in) throws IOException {
        return new Turn(
                Fields.readName(in),
                in.readLong(),
                in.readBoolean(),
                Fields.readList(
                        in,
                        () -> new Turn.Place(readKey(in), in.readInt(), in.readLong(), in.readInt(), in.readLong())));
    }
}
