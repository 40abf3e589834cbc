package dev.millrace.verification.differential.millrace;

import dev.millrace.streams.KeyValue;
import dev.millrace.streams.kstream.Windowed;
import dev.millrace.streams.state.KeyValueIterator;
import dev.millrace.streams.state.ValueAndTimestamp;
import dev.millrace.streams.state.ValueTimestampHeaders;
import java.util.ArrayList;
import java.util.List;

/** A store's entries as text. */
final class Entries {
    private Entries() {}

    static List<String> inOrder(KeyValueIterator<?, ?> iterator) {
        List<String> entries = new ArrayList<>();
        try (iterator) {
            iterator.forEachRemaining(entry -> entries.add(text(entry.key) + "=" + text(shown(entry))));
        }
        return entries;
    }

    /** For scans of several keys' windows, whose order differs between Kafka Streams' own stores. */
    static List<String> sorted(KeyValueIterator<?, ?> iterator) {
        return inOrder(iterator).stream().sorted().toList();
    }

    /** The sides of a join have timestamps and headers in Kafka Streams, and none in Millrace. Neither can be queried. */
    private static Object shown(KeyValue<?, ?> entry) {
        return entry.key instanceof Windowed && entry.value instanceof ValueTimestampHeaders<?> row
                ? row.value()
                : entry.value;
    }

    static String text(Object part) {
        if (part instanceof Windowed<?> key) {
            return key.key() + "/" + key.window().start() + "-" + key.window().end();
        }
        if (part instanceof ValueTimestampHeaders<?> row) {
            return row.value() + " at " + row.timestamp();
        }
        return part instanceof ValueAndTimestamp<?> row ? row.value() + " at " + row.timestamp() : String.valueOf(part);
    }

    /** For the scans in which Kafka Streams shows deleted keys. */
    static List<String> present(KeyValueIterator<?, ?> iterator) {
        return inOrder(iterator).stream()
                .filter(entry -> !entry.endsWith("=null"))
                .toList();
    }
}
