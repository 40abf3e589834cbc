package dev.millrace.streams.internal.state;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.DslStoreFormat;
import dev.millrace.streams.KeyValue;
import dev.millrace.streams.errors.InvalidStateStoreException;
import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.internal.core.Nulls;
import dev.millrace.streams.internal.tier.Cell;
import dev.millrace.streams.internal.tier.Cursor;
import dev.millrace.streams.internal.tier.Stored;
import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.processor.StateStoreContext;
import dev.millrace.streams.query.Position;
import dev.millrace.streams.query.PositionBound;
import dev.millrace.streams.query.Query;
import dev.millrace.streams.query.QueryConfig;
import dev.millrace.streams.query.QueryResult;
import dev.millrace.streams.state.AggregationWithHeaders;
import dev.millrace.streams.state.KeyValueIterator;
import dev.millrace.streams.state.SessionStore;
import dev.millrace.streams.state.ValueAndTimestamp;
import dev.millrace.streams.state.ValueTimestampHeaders;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/** What the typed views of a store share. A view's format says what it shows beside each value. */
abstract class View<V> implements StateStore {
    final StoreDefinition<?> definition;
    final DslStoreFormat format;
    private @Nullable Contents contents;
    private @Nullable Standalone standalone;
    private boolean writable = true;
    private boolean committedOnly;

    View(StoreDefinition<?> definition, DslStoreFormat format) {
        this.definition = definition;
        this.format = format;
    }

    final void open(Contents opened) {
        contents = opened;
    }

    /** Another view of the same store, with no more rights than this one. */
    final View<?> derive(DslStoreFormat otherFormat, boolean readOnly, IsolationLevel level) {
        View<?> other = Views.create(definition, otherFormat);
        other.contents = contents();
        other.writable = writable && !readOnly;
        other.committedOnly =
                (committedOnly || level == IsolationLevel.READ_COMMITTED) && contents().committedEntries != null;
        return other;
    }

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // A view of the same format has the same class.
    final <S> S isolated(IsolationLevel level) {
        return (S) derive(format, true, requireNonNull(level, "isolationLevel"));
    }

    final Contents contents() {
        if (contents == null) {
            throw new InvalidStateStoreException(
                    "The store \"%s\" is not open. Add its builder to a topology and ask a processor's context for it, or call init."
                            .formatted(name()));
        }
        return contents;
    }

    /** The contents, for a write. */
    final Contents writable() {
        if (!writable) {
            throw new UnsupportedOperationException(
                    "This view of the store \"%s\" is read-only. Write from the processor that keeps it."
                            .formatted(name()));
        }
        return contents();
    }

    final Entries entries() {
        return committedOnly ? requireNonNull(contents().committedEntries) : contents().entries;
    }

    final byte[] keyBytes(@Nullable Object key) {
        return contents().coding.keyBytes(key);
    }

    final @Nullable V read(Cell cell) {
        contents().read(entries(), cell);
        return hides(cell.storedAt()) ? null : valueOf(cell.valueBytes(), cell.storedAt());
    }

    /** What is committed still has an expired key until its deletion is. */
    private boolean hides(long timestamp) {
        Expiry expiry = contents().expiry;
        return expiry != null && !committedOnly && expiry.hides(timestamp);
    }

    /** The headers that the serdes of a write may add to. Null unless the store keeps them. */
    final @Nullable Headers headersOf(@Nullable V given) {
        if (format != DslStoreFormat.HEADERS || given == null) {
            return null;
        }
        return new RecordHeaders((given instanceof AggregationWithHeaders<?> pair
                        ? pair.headers()
                        : ((ValueTimestampHeaders<?>) given).headers())
                .toArray());
    }

    final byte[] keyBytes(@Nullable Object key, @Nullable Headers own) {
        return own == null ? keyBytes(key) : contents().coding.keyBytes(key, own);
    }

    /** A plain view's write takes the record's time, or under a time to live the stream time. */
    final void write(Cell cell, @Nullable V given, @Nullable Headers own) {
        Contents store = writable();
        InFlight record = store.host.inFlight();
        Object value = given;
        long timestamp = store.expiry == null ? record.timestamp : store.expiry.timeOr(record.timestamp);
        if (format == DslStoreFormat.TIMESTAMPED && given instanceof ValueAndTimestamp<?> pair) {
            value = pair.value();
            timestamp = pair.timestamp();
        } else if (own != null && given instanceof ValueTimestampHeaders<?> triple) {
            value = triple.value();
            timestamp = triple.timestamp();
        } else if (own != null && given instanceof AggregationWithHeaders<?> pair) {
            value = pair.aggregation();
        }
        store.put(
                cell,
                own == null ? store.coding.valueBytes(value) : store.coding.valueBytes(value, own),
                timestamp,
                record.headers);
    }

    @SuppressWarnings("unchecked")
    final <K> KeyValueIterator<K, V> rows(Cursor cursor) {
        contents().scans++;
        Cursor shown = contents().expiry == null ? cursor : cursor.filter(row -> !hides(row.timestamp()));
        return new Rows<K, V, Stored>(shown, row -> pair((K) contents().key(row), row), cursor::close);
    }

    final <K> KeyValue<K, V> pair(K key, Stored row) {
        return new KeyValue<>(key, Nulls.allow(valueOf(row.value(), row.timestamp())));
    }

    @Override
    public final String name() {
        return definition.name();
    }

    @Override
    public final boolean persistent() {
        if (contents == null) {
            return definition.storage().persistent();
        }
        return contents.guest != null ? contents.guest.store().persistent() : contents.storage.persistent();
    }

    @Override
    public final boolean isOpen() {
        return contents != null && contents.tier.isOpen();
    }

    /** Opens a store that no task has built: one in a test, or one that a user's store wraps. */
    @Override
    public final void init(StateStoreContext context, StateStore root) {
        if (isOpen()) {
            throw tasksJob("opens");
        }
        standalone = new Standalone(this, context, root);
    }

    @Override
    public final void flush() {
        if (standalone != null) {
            standalone.commit();
        }
    }

    @Override
    public final void close() {
        if (standalone != null) {
            standalone.close();
        } else if (contents != null) {
            throw tasksJob("closes");
        }
    }

    @Override
    public final <R> QueryResult<R> query(Query<R> query, PositionBound bound, QueryConfig config) {
        return Queries.answer(derive(format, true, config.getIsolationLevel()), query, bound, config);
    }

    @Override
    public final Position getPosition() {
        return contents().progress.position(committedOnly);
    }

    @SuppressWarnings("unchecked")
    private @Nullable V valueOf(byte @Nullable [] held, long storedAt) {
        Contents store = contents();
        Object value = store.coding.value(held);
        if (held == null || format == DslStoreFormat.PLAIN) {
            return (V) value;
        }
        long timestamp = store.timestampShown(storedAt);
        if (format == DslStoreFormat.TIMESTAMPED) {
            return (V) ValueAndTimestamp.make(value, timestamp);
        }
        Headers headers = store.shown == DslStoreFormat.HEADERS ? HeaderPrefix.headersOf(held) : new RecordHeaders();
        return (V)
                (this instanceof SessionStore
                        ? AggregationWithHeaders.make(value, headers)
                        : ValueTimestampHeaders.make(value, timestamp, headers));
    }

    private UnsupportedOperationException tasksJob(String verb) {
        return new UnsupportedOperationException(
                "Its task %s the store \"%s\". Remove the call.".formatted(verb, name()));
    }
}
