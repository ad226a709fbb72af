package dev.respite;

/**
 * Room that {@link Guard#reserve} has set aside for a job's calls. They spend from it as they are made, on any instance.
 * Closing it gives back what is left; one that is never closed lapses after 15 minutes.
 */
public interface Reservation extends AutoCloseable {
    @Override
    void close();
}
