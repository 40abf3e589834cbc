package dev.millrace.streams.internal.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.internal.core.TimeWindow;
import dev.millrace.streams.kstream.Windowed;
import dev.millrace.streams.state.KeyValueIterator;
import dev.millrace.streams.state.StoreBuilder;
import dev.millrace.streams.state.Stores;
import dev.millrace.streams.state.TimestampedWindowStore;
import dev.millrace.streams.state.ValueAndTimestamp;
import dev.millrace.streams.state.WindowBytesStoreSupplier;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import org.apache.kafka.common.IsolationLevel;

/** A timestamped window store, with or without duplicates. */
final class WindowModel extends Model<TimestampedWindowStore<String, String>, WindowModel.Entry> {
    private static final long SIZE = 10_000;
    private static final long RETENTION = 200_000;
    private static final int LONGEST = 2;

    private final boolean duplicates;
    private Table<String, String> table;
    private int sequence;

    record Entry(String key, long start, int sequence, ValueAndTimestamp<String> value) {
        String bytes() {
            return key + "%016x%08x".formatted(start, sequence);
        }

        Windowed<String> windowed() {
            return new Windowed<>(key, TimeWindow.ofSize(start, SIZE));
        }
    }

    WindowModel(StoreBuilder<?> builder, Random random) {
        super(builder, random);
        this.duplicates = StoreDefinition.of(builder).retainsDuplicates();
    }

    static StoreBuilder<?> builder(WindowBytesStoreSupplier supplier) {
        return Stores.timestampedWindowStoreBuilder(supplier, Hex.SERDE, Hex.SERDE);
    }

    static WindowBytesStoreSupplier supplier(String name, boolean persistent, boolean duplicates) {
        Duration retention = Duration.ofMillis(RETENTION);
        Duration size = Duration.ofMillis(SIZE);
        return persistent
                ? Stores.persistentTimestampedWindowStore(name, retention, size, duplicates)
                : Stores.inMemoryWindowStore(name, retention, size, duplicates);
    }

    @Override
    void opened(TimestampedWindowStore<String, String> opened) {
        super.opened(opened);
        table = new Table<>(opened);
        if (isCached()) {
            downstream.clear();
            entries.values().forEach(entry -> downstream.put(entry.windowed(), entry.value.value()));
            table.emitTo(listener(key -> key), true);
        }
    }

    @Override
    void committed() {
        if (isCached()) {
            // What expired before the commit has to have been emitted too.
            entries.values()
                    .forEach(entry ->
                            assertThat(downstream.get(entry.windowed())).isEqualTo(entry.value.value()));
            assertThat(downstream).hasSameSizeAs(entries);
            entries.values().stream().filter(this::hasExpired).forEach(entry -> downstream.remove(entry.windowed()));
        }
        entries.values().removeIf(this::hasExpired);
        super.committed();
    }

    @Override
    void write(long recordTime) {
        String key = Hex.key(random, LONGEST);
        long start = timeNear(recordTime);
        ValueAndTimestamp<String> value =
                random.nextInt(5) == 0 ? null : ValueAndTimestamp.make(key + Hex.value(random), random.nextInt(1_000));
        if (duplicates || isSupplied() || random.nextBoolean()) {
            store.put(key, value, start);
        } else {
            Table<String, String>.Row row = table.row(key, table.serialize(key), start);
            assertThat(row == null).isEqualTo(start <= storeTime - RETENTION);
            if (row != null) {
                assertThat(ValueAndTimestamp.make(row.value(), row.timestamp())).isEqualTo(valueAt(key, start));
                row.set(
                        ValueAndTimestamp.getValueOrNull(value),
                        value == null ? recordTime : value.timestamp(),
                        recordTime,
                        InFlight.NO_HEADERS);
            }
        }
        if (duplicates && value == null) {
            return;
        }
        storeTime = Math.max(storeTime, start);
        Entry entry = new Entry(key, start, duplicates ? ++sequence : 0, value);
        if (!hasExpired(entry)) {
            entries.compute(entry.bytes(), (bytes, old) -> value == null ? null : entry);
        }
    }

    @Override
    void read() {
        String key = Hex.key(random, LONGEST);
        String first = keyOrNull(LONGEST);
        String last = keyOrNull(LONGEST);
        long from = random.nextInt(8) == 0 ? -5 : timeNear(storeTime - RETENTION / 4);
        long to = random.nextInt(8) == 0 ? Long.MAX_VALUE : timeNear(storeTime);
        Function<Entry, Object> start = Entry::start;
        switch (random.nextInt(14)) {
            case 0, 1 -> expect(store.fetch(key, from, to), rows(key, key, from, to, start, false));
            case 2 -> expect(store.backwardFetch(key, from, to), rows(key, key, from, to, start, true));
            case 3 -> expect(store.fetch(first, last, from, to), rows(first, last, from, to, Entry::windowed, false));
            case 4 ->
                expect(store.backwardFetch(first, last, from, to), rows(first, last, from, to, Entry::windowed, true));
            case 5 -> expect(store.fetchAll(from, to), rows(null, null, from, to, Entry::windowed, false));
            case 6, 7, 8 ->
                assertThat(new WindowTable<String, String>(store)
                                .fetch(table.serialize(key), from, to).stream()
                                        .map(found -> found.start() + "="
                                                + ValueAndTimestamp.make(found.value(), found.timestamp()))
                                        .toList())
                        .isEqualTo(rows(key, key, from, to, start, false));
            default -> {
                if (!duplicates) {
                    assertThat(store.fetch(key, from)).isEqualTo(valueAt(key, from));
                }
            }
        }
    }

    @Override
    void verify() {
        assertThat(drain(store.all()))
                .as(builder.name())
                .isEqualTo(rows(null, null, 0, Long.MAX_VALUE, Entry::windowed, false));
        assertThat(drain(store.backwardAll()))
                .as(builder.name())
                .isEqualTo(rows(null, null, 0, Long.MAX_VALUE, Entry::windowed, true));
        assertThat(Views.contentsOf(store).timeline().time()).as(builder.name()).isEqualTo(storeTime);
    }

    @Override
    List<String> committedRows() {
        return drain(store.readOnly(IsolationLevel.READ_COMMITTED).all());
    }

    @Override
    void query(TimestampedWindowStore<String, String> opened, Random own) {
        String key = Hex.key(own, LONGEST);
        long before = -1;
        try (KeyValueIterator<Long, ValueAndTimestamp<String>> rows = opened.fetch(key, 0, Long.MAX_VALUE)) {
            while (rows.hasNext()) {
                long start = rows.peekNextKey();
                assertThat(start).isGreaterThan(duplicates ? before - 1 : before);
                assertThat(rows.next().value.value().startsWith(key)).isTrue();
                before = start;
            }
        }
    }

    private boolean hasExpired(Entry entry) {
        return entry.start <= storeTime - RETENTION;
    }

    private ValueAndTimestamp<String> valueAt(String key, long start) {
        Entry entry = entries.get(new Entry(key, start, 0, null).bytes());
        return entry == null || hasExpired(entry) ? null : entry.value;
    }

    /** Persistent stores list by segment and then by bytes, and those in memory by time. */
    private List<String> rows(
            String first, String last, long from, long to, Function<Entry, Object> shownKey, boolean reverse) {
        Comparator<Entry> order = store.persistent()
                ? Comparator.comparing(entry -> entry.start / (RETENTION / 2))
                : Comparator.comparing(Entry::start).thenComparing(Entry::key);
        return directed(
                entries.values().stream()
                        .filter(entry -> isBetween(entry.key, first, last) && !hasExpired(entry))
                        .filter(entry -> entry.start >= from && entry.start <= to)
                        .sorted(order)
                        .map(entry -> shownKey.apply(entry) + "=" + entry.value)
                        .toList(),
                reverse);
    }
}
