package dev.respite.internal.state;

import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * What a held job has booked, or what a job that is under way has reserved.
 *
 * @param route the route of the call that was held; the turn is used up when such a call goes
 * @param due when the job was told to come back; for a reservation, when it lapses
 * @param reserved whether the places are set aside for use now, as opposed to booked for later
 * @param places of a booked turn, first the one in the scope that makes the job wait
 */
public record Turn(String route, long due, boolean reserved, List<Place> places) implements Entry {
    /**
     * A job's place in the {@link Line} of one scope.
     *
     * @param rank its order among the others: the time that it was first given, which stays when its turn moves
     * @param moves how often its turn has moved
     * @param number its place among the {@link Numbers} of the scope's learned rate, if that has one
     */
    public record Place(Key key, int units, long rank, int moves, long number) {
        public Place(Key key, int units, long rank, int moves) {
            this(key, units, rank, moves, Numbers.NONE);
        }
    }

    /** The job's rank: the earliest of its places'. */
    public OptionalLong firstRank() {
        return places.stream().mapToLong(Place::rank).min();
    }

    /** Whether this is the scope that makes the job wait. */
    public boolean waitsFor(Key scope) {
        return !places.isEmpty() && places.getFirst().key().equals(scope);
    }

    public @Nullable Place placeIn(Key key) {
        for (Place place : places) {
            if (place.key.equals(key)) {
                return place;
            }
        }
        return null;
    }

    @Override
    public long expiresAt() {
        return reserved ? due : due + Line.KEPT;
    }
}
