package dev.millrace.streams.internal.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.internal.core.SessionWindow;
import dev.millrace.streams.kstream.Windowed;
import dev.millrace.streams.state.AggregationWithHeaders;
import dev.millrace.streams.state.KeyValueIterator;
import dev.millrace.streams.state.ReadOnlySessionStore;
import dev.millrace.streams.state.SessionBytesStoreSupplier;
import dev.millrace.streams.state.SessionStoreWithHeaders;
import dev.millrace.streams.state.Stores;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;

/** A session store with headers, written both as a processor and as a table does. */
final class SessionModel extends Model<SessionStoreWithHeaders<String, String>, SessionModel.Entry> {
    static final Duration RETENTION = Duration.ofSeconds(150);

    private static final int LONGEST = 2;

    private SessionTable<String, String> table;

    record Entry(String key, long start, long end, AggregationWithHeaders<String> value) {
        String bytes() {
            return key + "%016x%016x".formatted(end, start);
        }

        Windowed<String> windowed() {
            return new Windowed<>(key, new SessionWindow(start, end));
        }
    }

    SessionModel(SessionBytesStoreSupplier supplier, Random random) {
        super(Stores.sessionStoreWithHeadersBuilder(supplier, Hex.SERDE, Hex.SERDE), random);
    }

    @Override
    void opened(SessionStoreWithHeaders<String, String> opened) {
        super.opened(opened);
        table = new SessionTable<>(opened);
    }

    @Override
    void committed() {
        entries.values().removeIf(entry -> entry.end < oldestShown() - 1);
        super.committed();
    }

    @Override
    void write(long recordTime) {
        String key = Hex.key(random, LONGEST);
        long end = timeNear(recordTime);
        Headers headers = new RecordHeaders();
        boolean asTable = !isSupplied() && end >= oldestShown() - 1 && random.nextBoolean();
        for (int left = asTable ? 0 : random.nextInt(3); left > 0; left--) {
            headers.add("h" + left, random.nextInt(4) == 0 ? null : new byte[random.nextInt(100)]);
        }
        String value = random.nextInt(4) == 0 ? null : key + Hex.value(random);
        Entry entry = new Entry(
                key, Math.max(0, end - 5_000L * random.nextInt(3)), end, AggregationWithHeaders.make(value, headers));
        if (asTable) {
            table.set(key, table.serialize(key), entry.start, end, value, null, recordTime, InFlight.NO_HEADERS);
        } else {
            store.put(entry.windowed(), entry.value);
        }
        storeTime = Math.max(storeTime, end);
        if (asTable || end >= oldestShown()) {
            entries.compute(entry.bytes(), (bytes, old) -> value == null ? null : entry);
        }
    }

    @Override
    void read() {
        String key = Hex.key(random, LONGEST);
        String first = keyOrNull(LONGEST);
        String last = keyOrNull(LONGEST);
        long end = timeNear(storeTime - 50_000);
        long start = timeNear(storeTime);
        switch (random.nextInt(10)) {
            case 0 -> expect(store.findSessions(key, end, start), rows(key, key, end, start, false));
            case 1 -> expect(store.backwardFindSessions(key, end, start), rows(key, key, end, start, true));
            case 2 -> expect(store.findSessions(first, last, end, start), rows(first, last, end, start, false));
            case 3 -> expect(store.backwardFetch(first, last), rows(first, last, 0, Long.MAX_VALUE, true));
            case 4, 5, 6 ->
                assertThat(table.find(table.serialize(key), end, start))
                        .isEqualTo(matching(key, key, Math.max(end, oldestShown() - (isSupplied() ? 0 : 1)), start)
                                .map(entry -> new Found<>(entry.start, entry.end, entry.value.aggregation(), entry.end))
                                .toList());
            default -> {
                Entry entry = end < oldestShown() ? null : entries.get(new Entry(key, end, end, null).bytes());
                assertThat(store.fetchSession(key, end, end)).isEqualTo(entry == null ? null : entry.value);
            }
        }
    }

    @Override
    void verify() {
        assertThat(everything(store)).as(builder.name()).isEqualTo(rows(null, null, 0, Long.MAX_VALUE, false));
    }

    @Override
    List<String> committedRows() {
        return everything(store.readOnly(IsolationLevel.READ_COMMITTED));
    }

    @Override
    void query(SessionStoreWithHeaders<String, String> opened, Random own) {
        String key = Hex.key(own, LONGEST);
        List<Long> ends = new ArrayList<>();
        try (KeyValueIterator<Windowed<String>, AggregationWithHeaders<String>> rows = opened.fetch(key)) {
            rows.forEachRemaining(row -> {
                assertThat(row.key.key()).isEqualTo(key);
                ends.add(row.key.window().end());
            });
        }
        assertThat(ends).isSorted();
    }

    private static List<String> everything(ReadOnlySessionStore<String, ?> sessions) {
        return drain(sessions.fetch(null, null));
    }

    private long oldestShown() {
        return storeTime - RETENTION.toMillis() + 1;
    }

    private Stream<Entry> matching(String first, String last, long earliestEnd, long latestStart) {
        Comparator<Entry> order = store.persistent()
                ? Comparator.comparing(entry -> entry.end / (RETENTION.toMillis() / 2))
                : Comparator.comparing(Entry::end).thenComparing(Entry::key);
        return entries.values().stream()
                .filter(entry ->
                        isBetween(entry.key, first, last) && entry.end >= earliestEnd && entry.start <= latestStart)
                .sorted(order);
    }

    private List<String> rows(String first, String last, long earliestEnd, long latestStart, boolean reverse) {
        return directed(
                matching(first, last, Math.max(earliestEnd, oldestShown()), latestStart)
                        .map(entry -> entry.windowed() + "=" + entry.value)
                        .toList(),
                reverse);
    }
}
