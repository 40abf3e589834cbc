package dev.millrace.streams.internal.state;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.DslStoreFormat;
import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.internal.tier.Cell;
import dev.millrace.streams.internal.tier.Cursor;
import dev.millrace.streams.internal.tier.Stored;
import dev.millrace.streams.kstream.Windowed;
import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.state.HeadersBytesStore;
import dev.millrace.streams.state.KeyValueIterator;
import dev.millrace.streams.state.KeyValueStore;
import dev.millrace.streams.state.SessionStore;
import dev.millrace.streams.state.TimestampedBytesStore;
import dev.millrace.streams.state.VersionedBytesStore;
import dev.millrace.streams.state.WindowStore;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * A store of bytes that the user supplies, beneath our serdes, cache and changelog. It gets every write at once and
 * answers every read; the tier above only journals what is to be emitted and logged.
 */
@SuppressWarnings("unchecked") // The supplier's type says which kind its store is.
final class Supplied implements Entries {
    final @Nullable Timeline timeline;
    private final Supplier<StateStore> store;
    private final Coding coding;

    private final boolean versioned;
    private final boolean holdsTimestamps;
    private final boolean holdsHeaders;

    /** The store is asked for each time, since one that is wiped is built anew. */
    Supplied(Supplier<StateStore> store, StoreDefinition<?> definition, Coding coding, @Nullable Timeline timeline) {
        StateStore first = store.get();
        boolean takesHeaders = !first.persistent() || first instanceof HeadersBytesStore;
        this.store = store;
        this.coding = coding;
        this.timeline = timeline;
        this.versioned = definition.isVersioned();
        this.holdsHeaders = coding.hasHeaders && takesHeaders;
        this.holdsTimestamps = versioned
                || (definition.format() != DslStoreFormat.PLAIN
                        && !(first instanceof SessionStore)
                        && (takesHeaders || first instanceof TimestampedBytesStore));
    }

    void write(byte[] key, byte @Nullable [] value, long timestamp) {
        byte[] theirs = toTheirs(value, timestamp);
        if (timeline == null) {
            keyValues().put(Bytes.wrap(key.clone()), theirs);
        } else if (!timeline.hasEnds()) {
            windows().put(Bytes.wrap(timeline.userKeyOf(key)), theirs, timeline.timeOf(key));
        } else if (theirs == null) {
            sessions().remove(sessionOf(key, timeline));
        } else {
            sessions().put(sessionOf(key, timeline), theirs);
        }
    }

    /** Takes note of a changelog's record, and gives its value as the store takes it when it restores. */
    byte @Nullable [] restorable(ConsumerRecord<byte[], byte[]> record) {
        if (timeline != null && !versioned) {
            timeline.readmit(record.key());
        }
        return versioned
                ? record.value()
                : toTheirs(coding.packed(record.value(), record.headers()), record.timestamp());
    }

    VersionedBytesStore versions() {
        return (VersionedBytesStore) store.get();
    }

    @Override
    public void read(Cell cell) {
        byte[] key = cell.keyBytes();
        byte[] theirs;
        if (timeline == null || versioned) {
            theirs = keyValues().get(Bytes.wrap(key));
        } else if (timeline.hasEnds()) {
            theirs = sessions()
                    .fetchSession(Bytes.wrap(timeline.userKeyOf(key)), timeline.startOf(key), timeline.endOf(key));
        } else {
            theirs = windows().fetch(Bytes.wrap(timeline.userKeyOf(key)), timeline.timeOf(key));
        }
        cell.found(toOurs(key, theirs));
    }

    @Override
    public Cursor between(byte @Nullable [] first, byte @Nullable [] last, boolean reverse) {
        KeyValueStore<Bytes, byte[]> beneath = keyValues();
        if (first == null && last == null) {
            return cursor(reverse ? beneath.reverseAll() : beneath.all(), Bytes::get);
        }
        return cursor(
                reverse
                        ? beneath.reverseRange(Bytes.wrap(first), Bytes.wrap(last))
                        : beneath.range(Bytes.wrap(first), Bytes.wrap(last)),
                Bytes::get);
    }

    @Override
    public Cursor startingWith(byte[] prefix) {
        return cursor(keyValues().prefixScan(prefix, Serdes.ByteArray().serializer()), Bytes::get);
    }

    @Override
    public Cursor ofKey(byte[] userKey, Span span, boolean reverse) {
        Timeline times = requireNonNull(timeline);
        Bytes key = Bytes.wrap(userKey);
        if (!times.hasEnds()) {
            return cursor(
                    reverse
                            ? windows().backwardFetch(key, span.from(), span.to())
                            : windows().fetch(key, span.from(), span.to()),
                    start -> times.keyOf(userKey, start, 0));
        } else if (isEverything(span)) {
            return windowed(reverse ? sessions().backwardFetch(key) : sessions().fetch(key));
        }
        return windowed(
                reverse
                        ? sessions().backwardFindSessions(key, span.from(), span.latestStart())
                        : sessions().findSessions(key, span.from(), span.latestStart()));
    }

    @Override
    public Cursor ofKeys(byte @Nullable [] first, byte @Nullable [] last, Span span, boolean reverse) {
        return windowed(
                requireNonNull(timeline).hasEnds()
                        ? sessionsOf(Bytes.wrap(first), Bytes.wrap(last), span, reverse)
                        : windowsOf(Bytes.wrap(first), Bytes.wrap(last), span, reverse));
    }

    @Override
    public long oldestShown() {
        return 0;
    }

    @Override
    public long approximateSize() {
        return keyValues().approximateNumEntries();
    }

    @Nullable
    Stored toOurs(byte[] key, byte @Nullable [] theirs) {
        if (theirs == null) {
            return null;
        }
        ByteBuffer rest = ByteBuffer.wrap(holdsHeaders ? HeaderPrefix.restOf(theirs) : theirs);
        long timestamp = holdsTimestamps ? rest.getLong() : -1;
        byte[] payload = Arrays.copyOfRange(rest.array(), rest.position(), rest.limit());
        return new Stored(
                key,
                coding.packed(payload, holdsHeaders ? HeaderPrefix.headersOf(theirs) : InFlight.NO_HEADERS),
                timestamp);
    }

    private byte @Nullable [] toTheirs(byte @Nullable [] held, long timestamp) {
        byte[] payload = coding.payload(held);
        if (held == null || payload == null) {
            return null;
        }
        byte[] rest = holdsTimestamps ? stamped(payload, timestamp) : payload.clone();
        return holdsHeaders ? HeaderPrefix.join(HeaderPrefix.headersOf(held), rest) : rest;
    }

    static byte[] stamped(byte[] value, long timestamp) {
        return ByteBuffer.allocate(Long.BYTES + value.length)
                .putLong(timestamp)
                .put(value)
                .array();
    }

    private KeyValueIterator<Windowed<Bytes>, byte[]> windowsOf(
            @Nullable Bytes first, @Nullable Bytes last, Span span, boolean reverse) {
        WindowStore<Bytes, byte[]> beneath = windows();
        if (first != null || last != null) {
            return reverse
                    ? beneath.backwardFetch(first, last, span.from(), span.to())
                    : beneath.fetch(first, last, span.from(), span.to());
        } else if (isEverything(span)) {
            return reverse ? beneath.backwardAll() : beneath.all();
        }
        return reverse ? beneath.backwardFetchAll(span.from(), span.to()) : beneath.fetchAll(span.from(), span.to());
    }

    private KeyValueIterator<Windowed<Bytes>, byte[]> sessionsOf(
            @Nullable Bytes first, @Nullable Bytes last, Span span, boolean reverse) {
        SessionStore<Bytes, byte[]> beneath = sessions();
        if (span.to() != Long.MAX_VALUE) {
            return beneath.findSessions(span.from(), span.to());
        } else if (isEverything(span)) {
            return reverse ? beneath.backwardFetch(first, last) : beneath.fetch(first, last);
        }
        return reverse
                ? beneath.backwardFindSessions(first, last, span.from(), span.latestStart())
                : beneath.findSessions(first, last, span.from(), span.latestStart());
    }

    private Cursor windowed(KeyValueIterator<Windowed<Bytes>, byte[]> rows) {
        Timeline times = requireNonNull(timeline);
        return cursor(
                rows,
                key -> times.hasEnds()
                        ? times.keyOf(
                                key.key().get(),
                                key.window().end(),
                                key.window().start())
                        : times.keyOf(key.key().get(), key.window().start(), 0));
    }

    private <K> Cursor cursor(KeyValueIterator<K, byte[]> rows, Function<K, byte[]> keyBytes) {
        return Cursor.of(rows, row -> toOurs(keyBytes.apply(row.key), row.value), rows::close);
    }

    private static boolean isEverything(Span span) {
        return span.equals(Span.between(0, Long.MAX_VALUE));
    }

    private static Windowed<Bytes> sessionOf(byte[] key, Timeline times) {
        return new Windowed<>(Bytes.wrap(times.userKeyOf(key)), times.windowOf(key));
    }

    private KeyValueStore<Bytes, byte[]> keyValues() {
        return (KeyValueStore<Bytes, byte[]>) store.get();
    }

    private WindowStore<Bytes, byte[]> windows() {
        return (WindowStore<Bytes, byte[]>) store.get();
    }

    private SessionStore<Bytes, byte[]> sessions() {
        return (SessionStore<Bytes, byte[]>) store.get();
    }
}
