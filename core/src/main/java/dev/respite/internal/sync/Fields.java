package dev.respite.internal.sync;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The pieces that a row is made of, beyond those that {@link DataOutput} has. */
final class Fields {
    private Fields() {}

    interface Writer<T> {
        void write(T value) throws IOException;
    }

    interface Reader<T> {
        T read() throws IOException;
    }

    static void writeLongs(DataOutput out, long... numbers) throws IOException {
        for (long number : numbers) {
            out.writeLong(number);
        }
    }

    /** The name of a bucket, rule or count, which the entries of many accounts share. */
    static String readName(DataInput in) throws IOException {
        return in.readUTF().intern();
    }

    static <T> void writeOptional(DataOutput out, @Nullable T value, Writer<T> writer) throws IOException {
        out.writeBoolean(value != null);
        if (value != null) {
            writer.write(value);
        }
    }

    static <T> void writeList(DataOutput out, List<T> items, Writer<T> writer) throws IOException {
        out.writeInt(items.size());
        for (T item : items) {
            writer.write(item);
        }
    }

    static <T> List<T> readList(DataInput in, Reader<T> reader) throws IOException {
        List<T> items = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            items.add(reader.read());
        }
        return List.copyOf(items);
    }
}
