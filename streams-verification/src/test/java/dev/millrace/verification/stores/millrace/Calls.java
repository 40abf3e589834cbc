package dev.millrace.verification.stores.millrace;

import dev.millrace.streams.kstream.Window;
import dev.millrace.streams.kstream.Windowed;
import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.query.KeyQuery;
import dev.millrace.streams.query.MultiVersionedKeyQuery;
import dev.millrace.streams.query.Query;
import dev.millrace.streams.query.RangeQuery;
import dev.millrace.streams.query.TimestampedKeyQuery;
import dev.millrace.streams.query.TimestampedKeyWithHeadersQuery;
import dev.millrace.streams.query.TimestampedRangeQuery;
import dev.millrace.streams.query.TimestampedRangeWithHeadersQuery;
import dev.millrace.streams.query.TimestampedWindowKeyWithHeadersQuery;
import dev.millrace.streams.query.TimestampedWindowRangeWithHeadersQuery;
import dev.millrace.streams.query.VersionedKeyQuery;
import dev.millrace.streams.query.WindowKeyQuery;
import dev.millrace.streams.query.WindowRangeQuery;
import dev.millrace.streams.state.AggregationWithHeaders;
import dev.millrace.streams.state.KeyValueStore;
import dev.millrace.streams.state.SessionStore;
import dev.millrace.streams.state.ValueAndTimestamp;
import dev.millrace.streams.state.ValueTimestampHeaders;
import dev.millrace.streams.state.VersionedKeyValueStore;
import dev.millrace.streams.state.WindowStore;
import dev.millrace.verification.differential.Event;
import dev.millrace.verification.stores.Setup;
import dev.millrace.verification.stores.Setup.Format;
import dev.millrace.verification.stores.Setup.Kind;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.StringSerializer;

/** Seeded writes, reads and queries. Each draws its arguments before it calls, so both engines see the same. */
@SuppressWarnings("unchecked")
final class Calls {
    private final Setup setup;
    private final Random random;
    private long now;
    private String key;
    private String first;
    private String last;
    private long from;
    private long to;

    Calls(Setup setup, long seed) {
        this.setup = setup;
        this.random = new Random(seed);
    }

    /** Makes one write and one read, and says what they gave. */
    String next(StateStore store) {
        now += random.nextInt(100) == 0 ? 200_000 : random.nextInt(6_000);
        draw();
        Object written = write(store);
        draw();
        int choice = random.nextInt(12);
        Object read = switch (setup.kind()) {
            case KEY_VALUE, LRU -> read((KeyValueStore<String, Object>) store, choice);
            case WINDOW, DUPLICATES -> read((WindowStore<String, Object>) store, choice);
            case SESSION -> read((SessionStore<String, Object>) store, choice);
            case VERSIONED -> read((VersionedKeyValueStore<String, Object>) store, choice);
        };
        return "%s, then read %d of %s gave %s"
                .formatted(Answers.text(written), choice, arguments(), Answers.text(read));
    }

    /** Every kind of query, whether or not it fits the store. */
    List<Query<?>> queries() {
        draw();
        Instant start = Instant.ofEpochMilli(Math.min(from, to));
        Instant end = Instant.ofEpochMilli(Math.max(from, to));
        return List.of(
                KeyQuery.withKey(key),
                TimestampedKeyQuery.withKey(key),
                TimestampedKeyWithHeadersQuery.withKey(key),
                RangeQuery.withRange(first, last),
                RangeQuery.withLowerBound(key).withDescendingKeys(),
                TimestampedRangeQuery.withRange(first, last).withAscendingKeys(),
                TimestampedRangeWithHeadersQuery.withUpperBound(key).withDescendingKeys(),
                WindowKeyQuery.withKeyAndWindowStartRange(key, start, end),
                TimestampedWindowKeyWithHeadersQuery.withKeyAndWindowStartRange(key, start, end),
                WindowRangeQuery.withKey(key),
                WindowRangeQuery.withWindowStartRange(start, end),
                TimestampedWindowRangeWithHeadersQuery.withKey(key),
                TimestampedWindowRangeWithHeadersQuery.withWindowStartRange(start, end),
                VersionedKeyQuery.withKey(key),
                VersionedKeyQuery.withKey(key).asOf(end),
                // Kafka Streams lists versions past the history, and can miss one that ends after the span.
                MultiVersionedKeyQuery.withKey(key).fromTime(Instant.ofEpochMilli(now - 100_000)),
                MultiVersionedKeyQuery.withKey(key)
                        .fromTime(Instant.ofEpochMilli(now - 50_000))
                        .toTime(Instant.ofEpochMilli(now + 1))
                        .withAscendingTimestamps());
    }

    String arguments() {
        return "'%s', '%s'..'%s', %d..%d".formatted(key, first, last, from, to);
    }

    private void draw() {
        key = anyKey();
        first = random.nextInt(4) == 0 ? null : anyKey();
        last = random.nextInt(4) == 0 ? null : anyKey();
        if (setup.kind() == Kind.SESSION && first != null && last != null && first.compareTo(last) > 0) {
            // Kafka Streams' sessions in memory throw on keys in the wrong order.
            last = first;
        }
        from = timeNear(now - 30_000);
        to = timeNear(now);
    }

    private Object write(StateStore store) {
        Object value = value();
        int choice = random.nextInt(6);
        String call = "write %d of %s to '%s' at %d".formatted(choice, Answers.text(value), key, to);
        if (store instanceof VersionedKeyValueStore<?, ?>) {
            VersionedKeyValueStore<String, Object> versions = (VersionedKeyValueStore<String, Object>) store;
            // After a deletion that replaces a value of the same time, Kafka Streams can take an older write for the
            // newest.
            return call + " gave "
                    + (choice == 0
                            ? versions.delete(key, to + 1)
                            : versions.put(key, value, value == null ? to + 1 : to));
        } else if (store instanceof SessionStore<?, ?>) {
            // In memory Kafka Streams lists a key's sessions that share an end in reverse. No operator makes such
            // sessions.
            long length = 5_000 * ((setup.isPersistent() ? choice : to / 5_000) % 3);
            Windowed<String> session = new Windowed<>(key, new Session(Math.max(0, to - length), to));
            if (value == null && choice < 3) {
                ((SessionStore<String, Object>) store).remove(session);
            } else {
                ((SessionStore<String, Object>) store).put(session, value);
            }
        } else if (store instanceof WindowStore<?, ?>) {
            ((WindowStore<String, Object>) store).put(key, value, to);
        } else if (choice < 2) {
            KeyValueStore<String, Object> values = (KeyValueStore<String, Object>) store;
            return call + " gave " + Answers.text(choice == 0 ? values.delete(key) : values.putIfAbsent(key, value));
        } else {
            ((KeyValueStore<String, Object>) store).put(key, value);
        }
        return call;
    }

    /** Kafka Streams' cache shows deleted keys in reverse scans, and with headers it throws on them. */
    private Object read(KeyValueStore<String, Object> store, int choice) {
        return switch (setup.cached() && setup.shows() == Format.HEADERS ? choice & ~1 : choice) {
            case 0 -> store.all();
            case 1 -> store.reverseAll();
            case 2 -> store.range(first, last);
            case 3 -> store.reverseRange(first, last);
            case 4 -> store.prefixScan("a" + key, new StringSerializer());
            case 5 -> store.readOnly(IsolationLevel.READ_UNCOMMITTED).all();
            default -> store.get(key);
        };
    }

    private Object read(WindowStore<String, Object> store, int choice) {
        return switch (choice) {
            case 0 -> ofKeys(store.all());
            case 1 -> ofKeys(store.backwardAll());
            case 2 -> ofKeys(store.fetch(first, last, from, to));
            case 3 -> ofKeys(store.backwardFetch(first, last, from, to));
            case 4 -> ofKeys(store.fetchAll(from, to));
            case 5 -> ofKeys(store.backwardFetchAll(from, to));
            case 6, 7 -> store.backwardFetch(key, from, to);
            default ->
                choice < 10 || setup.kind() == Kind.DUPLICATES ? store.fetch(key, from, to) : store.fetch(key, to);
        };
    }

    /** Kafka Streams' cache repeats or misses sessions in scans that go backward or over several keys. */
    private Object read(SessionStore<String, Object> store, int choice) {
        return switch (setup.cached() && choice < 7 ? 0 : choice) {
            case 0 -> store.fetch(key);
            case 1 -> store.backwardFetch(key);
            case 2 -> ofKeys(store.fetch(first, last));
            case 3 -> ofKeys(store.backwardFetch(first, last));
            case 4 -> ofKeys(store.findSessions(first, last, from, to));
            case 5 -> ofKeys(store.backwardFindSessions(first, last, from, to));
            case 6 -> store.backwardFindSessions(key, from, to);
            case 7, 8 -> store.findSessions(key, from, to);
            default -> store.fetchSession(key, to, to);
        };
    }

    private Object read(VersionedKeyValueStore<String, Object> store, int choice) {
        return choice < 3 ? store.get(key) : store.get(key, to + choice % 3 - 1);
    }

    /** With its cache on, Kafka Streams lists the windows of several keys in no fixed order. */
    private List<String> ofKeys(Iterator<?> rows) {
        List<String> texts = Answers.rows(rows);
        return setup.cached() ? texts.stream().sorted().toList() : texts;
    }

    private Object value() {
        String value = random.nextInt(5) == 0 && setup.kind() != Kind.DUPLICATES ? null : "v" + random.nextInt(100);
        long timestamp = random.nextInt(1_000);
        Headers headers = new Event("", "", value, timestamp, random.nextInt(4), 0).headers();
        if (setup.shows() == Format.PLAIN) {
            return value;
        } else if (setup.shows() == Format.TIMESTAMPED) {
            return ValueAndTimestamp.make(value, timestamp);
        }
        return setup.kind() == Kind.SESSION
                ? AggregationWithHeaders.make(value, headers)
                : ValueTimestampHeaders.make(value, timestamp, headers);
    }

    private String anyKey() {
        return Event.KEYS.get(random.nextInt(Event.KEYS.size()));
    }

    private long timeNear(long time) {
        return Math.max(0, time - random.nextInt(random.nextInt(5) == 0 ? 200_000 : 40_000)) / 5_000 * 5_000;
    }

    private static final class Session extends Window {
        Session(long start, long end) {
            super(start, end);
        }

        @Override
        public boolean overlap(Window other) {
            return start() <= other.end() && other.start() <= end();
        }
    }
}
