package dev.millrace.streams.internal.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.streams.internal.core.Change;
import dev.millrace.streams.internal.core.Step;
import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.state.KeyValueIterator;
import dev.millrace.streams.state.StoreBuilder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;

/** What one store should hold, kept in a sorted map, and the random operations that compare the two. */
abstract class Model<S extends StateStore, E> {
    final StoreBuilder<?> builder;
    final Random random;
    S store;
    NavigableMap<String, E> entries = new TreeMap<>();
    long storeTime = -1;

    /** What a step below the table has been told, by key. */
    final Map<Object, Object> downstream = new HashMap<>();

    private NavigableMap<String, E> committed = new TreeMap<>();
    private long committedTime = -1;
    private final List<OpenScan> scans = new ArrayList<>();

    private record OpenScan(KeyValueIterator<?, ?> actual, Iterator<String> expected) {}

    Model(StoreBuilder<?> builder, Random random) {
        this.builder = builder;
        this.random = random;
    }

    abstract void write(long recordTime);

    abstract void read();

    /** Compares all that the store holds. */
    abstract void verify();

    /** What a reader of committed data sees. */
    abstract List<String> committedRows();

    /** Runs on another thread, and checks what has to hold whatever the task is doing. */
    abstract void query(S opened, Random own);

    /** The store has opened again, with what was committed. */
    void opened(S opened) {
        store = opened;
        scans.clear();
        if (!builder.loggingEnabled() && !opened.persistent()) {
            committed.clear();
            committedTime = -1;
        }
        entries = new TreeMap<>(committed);
        storeTime = committedTime;
    }

    void committed() {
        committed = new TreeMap<>(entries);
        committedTime = storeTime;
        scans.forEach(scan -> scan.actual.close());
        scans.clear();
    }

    /** Compares now, or leaves the scan open so that later writes must not show in it. */
    final void expect(KeyValueIterator<?, ?> actual, List<String> expected) {
        if (scans.size() < 3 && random.nextInt(4) == 0) {
            scans.add(new OpenScan(actual, expected.iterator()));
        } else {
            assertThat(drain(actual)).as(builder.name()).isEqualTo(expected);
        }
    }

    final void advanceScans() {
        scans.removeIf(scan -> {
            for (int left = random.nextInt(12); left > 0 && scan.expected.hasNext(); left--) {
                Object key = scan.actual.peekNextKey();
                assertThat(key + "=" + scan.actual.next().value)
                        .as(builder.name())
                        .isEqualTo(scan.expected.next());
            }
            assertThat(scan.actual.hasNext()).as(builder.name()).isEqualTo(scan.expected.hasNext());
            return !scan.expected.hasNext();
        });
    }

    /** A step that checks each change's old value against what it was told before. */
    final Step<Object, Change<Object>> listener(Function<Object, Object> keyOf) {
        return (key, change, timestamp, headers) -> {
            Object told = change.newValue() == null
                    ? downstream.remove(keyOf.apply(key))
                    : downstream.put(keyOf.apply(key), change.newValue());
            assertThat(change.oldValue()).as("old value of %s", key).isEqualTo(told);
        };
    }

    /** Times are coarse, so that writes meet and the edge of the retention is hit. */
    final long timeNear(long time) {
        return Math.max(0, time - random.nextInt(random.nextInt(6) == 0 ? 260_000 : 60_000)) / 5_000 * 5_000;
    }

    final boolean isCached() {
        return StoreDefinition.of(builder).isCached();
    }

    final boolean isSupplied() {
        return StoreDefinition.of(builder).usersSupplier() != null;
    }

    final String keyOrNull(int longest) {
        return random.nextInt(5) == 0 ? null : Hex.key(random, longest);
    }

    static boolean isBetween(String key, String from, String to) {
        return (from == null || key.compareTo(from) >= 0) && (to == null || key.compareTo(to) <= 0);
    }

    static <T> List<T> directed(List<T> list, boolean reverse) {
        List<T> copy = new ArrayList<>(list);
        if (reverse) {
            java.util.Collections.reverse(copy);
        }
        return copy;
    }

    static List<String> drain(KeyValueIterator<?, ?> rows) {
        try (rows) {
            List<String> all = new ArrayList<>();
            rows.forEachRemaining(row -> all.add(row.key + "=" + row.value));
            return all;
        }
    }
}
