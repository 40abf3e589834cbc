package dev.millrace.verification.differential.millrace;

import static dev.millrace.verification.differential.millrace.Entries.inOrder;
import static dev.millrace.verification.differential.millrace.Entries.sorted;
import static dev.millrace.verification.differential.millrace.Entries.text;
import static dev.millrace.verification.differential.millrace.Scene.dice;

import dev.millrace.streams.KeyValue;
import dev.millrace.streams.processor.api.Record;
import dev.millrace.streams.state.KeyValueStore;
import dev.millrace.streams.state.WindowStore;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.apache.kafka.common.serialization.StringSerializer;

/** Processors that let each record pick a write and a read, and forward what the store answered. */
final class StoreCalls {
    private StoreCalls() {}

    static <V> Processors.Body keyValue(Function<Record<String, String>, V> valueOf) {
        return (context, record) -> {
            KeyValueStore<String, V> store = context.getStateStore(Processors.STORE);
            String key = String.valueOf(record.key());
            V value = valueOf.apply(record);
            Object answer = null;
            switch (dice(7, key, record.timestamp())) {
                case 0 -> answer = store.delete(key);
                case 1 -> answer = store.putIfAbsent(key, value);
                case 2 -> store.putAll(List.of(KeyValue.pair(key + "z", value), KeyValue.pair(key, value)));
                case 3 -> {
                    store.put(key, null);
                    store.put(key, value);
                }
                default -> store.put(key, value);
            }
            Object read = switch (dice(9, record.value(), record.timestamp())) {
                case 0 -> inOrder(store.all());
                case 1 -> Entries.present(store.reverseAll());
                case 2 -> inOrder(store.range(key, "b"));
                case 3 -> Entries.present(store.reverseRange("a", key));
                case 4 -> inOrder(store.range(null, key));
                case 5 -> Entries.present(store.reverseRange(key, null));
                case 6 -> inOrder(store.prefixScan("a" + key, new StringSerializer()));
                default -> text(store.get(key));
            };
            context.forward(record.withValue(text(answer) + " " + read));
        };
    }

    static <V> Processors.Body window(Function<Record<String, String>, V> valueOf, boolean duplicates) {
        return (context, record) -> {
            WindowStore<String, V> store = context.getStateStore(Processors.STORE);
            String key = String.valueOf(record.key());
            long start = record.timestamp() / 5 * 5;
            if (record.value() != null || !duplicates) {
                store.put(key, valueOf.apply(record), start);
            }
            Instant from = Instant.ofEpochMilli(Math.max(0, start - 50));
            Instant to = Instant.ofEpochMilli(start + 5);
            Object read = switch (dice(duplicates ? 8 : 10, record.value(), record.timestamp())) {
                case 0 -> inOrder(store.fetch(key, from, to));
                case 1 -> inOrder(store.backwardFetch(key, from, to));
                case 2 -> sorted(store.fetch("a", "b", from, to));
                case 3 -> sorted(store.backwardFetch(key, null, from, to));
                case 4 -> sorted(store.fetchAll(from, to));
                case 5 -> sorted(store.backwardFetchAll(from, to));
                case 6 -> sorted(store.all());
                case 7 -> sorted(store.backwardAll());
                case 8 -> text(store.fetch(key, Math.max(0, start - 5)));
                default -> text(store.fetch(key, start));
            };
            context.forward(record.withValue(read.toString()));
        };
    }
}
