package dev.respite.internal.streams;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.util.Arrays;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * A stream on which a read may be given up without harm. That read goes on in the background, and the next one gets
 * its bytes. For one thread at a time, except that any thread may close it.
 */
public final class TimedInput extends InputStream {
    private final InputStream source;

    /** The read that was given up. Its result is null at the end of the stream. */
    private volatile @Nullable Future<byte @Nullable []> pending;

    /** How many of the pending read's bytes have been handed on. */
    private int taken;

    public TimedInput(InputStream source) {
        this.source = source;
    }

    /** Waits at most this long for the next read to have something to give, and returns whether it has. */
    public boolean await(int length, long nanos) {
        Future<byte @Nullable []> read = pending;
        if (read == null) {
            if (nanos <= 0) {
                return false;
            }
            pending = read = Background.run(() -> {
                byte[] bytes = new byte[length];
                int count = source.read(bytes);
                return count < 0 ? null : Arrays.copyOf(bytes, count);
            });
        }
        try {
            read.get(nanos, NANOSECONDS);
        } catch (ExecutionException | CancellationException e) {
            // The next read throws it.
        } catch (TimeoutException e) {
            return false;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
        return true;
    }

    @Override
    public int read() throws IOException {
        if (pending == null) {
            return source.read();
        }
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        Future<byte @Nullable []> read = pending;
        if (read == null) {
            return source.read(into, offset, length);
        }
        if (length == 0) {
            return 0;
        }
        byte[] bytes = resultOf(read);
        if (bytes == null) {
            return -1;
        }
        int count = Math.min(length, bytes.length - taken);
        System.arraycopy(bytes, taken, into, offset, count);
        taken += count;
        if (taken == bytes.length) {
            pending = null;
            taken = 0;
        }
        return count;
    }

    private static byte @Nullable [] resultOf(Future<byte @Nullable []> read) throws IOException {
        try {
            return read.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
        } catch (CancellationException e) {
            throw new IOException("The body was closed");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted while reading a body");
        }
    }

    @Override
    public int available() throws IOException {
        return pending == null ? source.available() : 0;
    }

    /** Ends a stalled read. Some streams close under the lock that it holds, so that case is left to another thread. */
    @Override
    public void close() throws IOException {
        Future<?> read = pending;
        if (read == null || read.isDone()) {
            source.close();
        } else {
            read.cancel(true);
            var _ = Background.close(source);
        }
    }
}
