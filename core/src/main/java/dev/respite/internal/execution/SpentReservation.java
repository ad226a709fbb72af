package dev.respite.internal.execution;

import dev.respite.internal.state.Draft;
import dev.respite.internal.state.Key;
import dev.respite.internal.state.Turn;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What one call has used of its job's reservation.
 *
 * @param part the reservation, with only the units that the call took
 */
record SpentReservation(String job, Turn part) {
    /** Sets the units aside again, unless the reservation has lapsed, or been closed or replaced since. */
    void giveBack(Draft draft, long now) {
        Turn current = draft.turn(job);
        if (current == null || !current.reserved() || current.due() != part.due() || now >= part.due()) {
            return;
        }
        Map<Key, Turn.Place> places = new LinkedHashMap<>();
        current.places().forEach(place -> places.put(place.key(), place));
        for (Turn.Place place : part.places()) {
            draft.change(place.key(), state -> state.with(state.line().reserve(place.units(), part.due(), now)));
            places.merge(
                    place.key(),
                    place,
                    (left, back) -> new Turn.Place(left.key(), left.units() + back.units(), left.rank(), 0));
        }
        draft.setTurn(job, new Turn(part.route(), part.due(), true, List.copyOf(places.values())));
    }
}
