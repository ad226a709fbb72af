package dev.respite.internal.state;

import java.util.List;

/**
 * The usual {@link Turn} as it lies in the heap, in a third of the room: one place, which has never moved. A backlog of a
 * million jobs is nearly all such turns. No step and no store ever sees one.
 */
public record PackedTurn(String route, Key line, int units, long due) implements Entry {
    /** The entry packed, if that loses nothing; otherwise the entry itself. */
    public static Entry pack(Entry entry) {
        if (entry instanceof Turn turn && turn.places().size() == 1) {
            Turn.Place place = turn.places().get(0);
            PackedTurn packed = new PackedTurn(turn.route(), place.key(), place.units(), turn.due());
            return packed.unpack().equals(turn) ? packed : turn;
        }
        return entry;
    }

    public Turn unpack() {
        return new Turn(route, due, false, List.of(new Turn.Place(line, units, due, 0)));
    }

    @Override
    public long expiresAt() {
        return unpack().expiresAt();
    }
}
