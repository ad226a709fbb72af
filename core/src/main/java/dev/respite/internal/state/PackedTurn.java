package dev.respite.internal.state;

import java.util.List;

/**
 * A {@link Turn} with one place as it lies in the heap, in half of the room or less. A backlog of a million jobs is nearly
 * all such turns. No step and no store ever sees one.
 */
public sealed interface PackedTurn extends Entry {
    /** The entry packed, if that loses nothing; otherwise the entry itself. */
    static Entry pack(Entry entry) {
        if (!(entry instanceof Turn turn) || turn.reserved() || turn.places().size() != 1) {
            return entry;
        }
        Turn.Place place = turn.places().getFirst();
        return place.rank() == turn.due() && place.moves() == 0 && place.number() == Numbers.NONE
                ? new Fresh(turn.route(), place.key(), place.units(), turn.due())
                : new Moved(
                        turn.route(),
                        place.key(),
                        place.units(),
                        turn.due(),
                        place.rank(),
                        place.moves(),
                        place.number());
    }

    Turn unpack();

    @Override
    default long expiresAt() {
        return unpack().expiresAt();
    }

    /** The usual turn, which has never moved and has no number. */
    record Fresh(String route, Key line, int units, long due) implements PackedTurn {
        @Override
        public Turn unpack() {
            return new Turn(route, due, false, List.of(new Turn.Place(line, units, due, 0)));
        }
    }

    /** Any other. One new block moves every turn of a backlog. */
    record Moved(String route, Key line, int units, long due, long rank, int moves, long number) implements PackedTurn {
        @Override
        public Turn unpack() {
            return new Turn(route, due, false, List.of(new Turn.Place(line, units, rank, moves, number)));
        }
    }
}
