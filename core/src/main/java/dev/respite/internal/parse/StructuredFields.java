package dev.respite.internal.parse;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.greenbytes.http.sfv.Item;
import org.greenbytes.http.sfv.ListElement;
import org.greenbytes.http.sfv.ParseException;
import org.greenbytes.http.sfv.Parser;
import org.jspecify.annotations.Nullable;

/** The syntax of RFC 9651, in any case. As the RateLimit drafts ask, a malformed field reads as empty. */
final class StructuredFields {
    private static final int MAX_LENGTH = 2048;

    private StructuredFields() {}

    static List<ListElement<?>> list(String field) {
        return parse(field, text -> Parser.parseList(text).get(), List.of());
    }

    static Map<String, ListElement<?>> dictionary(String field) {
        return parse(field, text -> Parser.parseDictionary(text).get(), Map.of());
    }

    private static <T> T parse(String field, Function<String, T> parser, T malformed) {
        try {
            return field.length() > MAX_LENGTH ? malformed : parser.apply(field.toLowerCase(Locale.ROOT));
        } catch (ParseException e) {
            return malformed;
        }
    }

    static double parameter(ListElement<?> item, String name) {
        return number(item.params().get(name));
    }

    /** NaN unless it is a number, and not negative. */
    static double number(@Nullable Object element) {
        Object value = element instanceof Item<?> item ? item.get() : null;
        return value instanceof Number number && number.doubleValue() >= 0 ? number.doubleValue() : Double.NaN;
    }
}
