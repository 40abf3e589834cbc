package dev.millrace.streams.internal.operator;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.errors.StreamsException;
import dev.millrace.streams.internal.core.Change;
import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.internal.core.Nulls;
import dev.millrace.streams.internal.core.Step;
import dev.millrace.streams.internal.state.Table;
import dev.millrace.streams.kstream.ValueTransformerWithKey;
import dev.millrace.streams.kstream.ValueTransformerWithKeySupplier;
import dev.millrace.streams.processor.ProcessorContext;
import dev.millrace.streams.processor.StateRestoreCallback;
import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.processor.To;
import dev.millrace.streams.state.ValueAndTimestamp;
import java.util.Collection;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/** Runs a user's value transformer in one node, and is the context that it sees. */
public final class Transforming<K, V, R, KOut, VOut> extends NodeView<KOut, VOut> implements ProcessorContext {
    private final ValueTransformerWithKey<? super K, ? super V, ? extends R> transformer;
    private final InFlight record;

    private Transforming(
            ValueTransformerWithKeySupplier<? super K, ? super V, ? extends R> supplier,
            OperatorContext<KOut, VOut> node) {
        super(node);
        this.transformer = requireNonNull(supplier.get(), "The supplier returned null.");
        this.record = node.inFlight();
        node.onStart(() -> transformer.init(this));
        node.onClose(transformer::close);
    }

    public static <K, V, R> Operator<K, Change<V>, K, Change<R>> operator(
            ValueTransformerWithKeySupplier<? super K, ? super V, ? extends R> supplier, TableOptions options) {
        return context -> {
            Transforming<K, V, R, K, Change<R>> user = new Transforming<>(supplier, context);
            Table<K, R> table = options.store == null ? null : options.open(context);
            Step<K, Change<R>> next = context.downstream();
            boolean withOld = options.sendsOldValues;
            return (key, change, timestamp, shared) -> {
                Headers headers = new RecordHeaders(shared);
                R now = user.transform(key, change.newValue(), timestamp, headers);
                if (table != null) {
                    table.row(key).set(now, timestamp, timestamp, headers);
                } else {
                    R old = withOld ? user.transform(key, change.oldValue(), timestamp, headers) : null;
                    next.accept(key, new Change<>(now, old, options.outOfOrder(change)), timestamp, headers);
                }
            };
        };
    }

    /** The rows, transformed at each read by a transformer of the reader's own, which needs the stores. */
    public static <K, V, R> Lookup<K, R> lookup(
            Lookup<K, V> above,
            ValueTransformerWithKeySupplier<? super K, ? super V, ? extends R> supplier,
            Collection<String> stores) {
        return new Lookup<>(above.storesAnd(stores), context -> {
            Lookup.Reader<K, V> parent = above.open(context);
            Transforming<K, V, R, ?, ?> user = new Transforming<>(supplier, context);
            return (key, asOf) -> {
                ValueAndTimestamp<V> row = parent.get(key, asOf);
                long timestamp = Lookup.timestampOf(row);
                return ValueAndTimestamp.make(
                        user.transform(key, Lookup.valueOf(row), timestamp, new RecordHeaders()), timestamp);
            };
        });
    }

    private R transform(K key, @Nullable V value, long timestamp, Headers headers) {
        long outerTimestamp = record.timestamp;
        Headers outerHeaders = record.headers;
        record.timestamp = timestamp;
        record.headers = headers;
        try {
            return transformer.transform(key, Nulls.allow(value));
        } finally {
            record.timestamp = outerTimestamp;
            record.headers = outerHeaders;
        }
    }

    @Override
    public void register(StateStore store, StateRestoreCallback restore) {
        throw new UnsupportedOperationException(
                "A transformer cannot register a store. Return its builder from the supplier's stores().");
    }

    @Override
    public <A, B> void forward(A key, B value) {
        throw new StreamsException("A value transformer cannot forward. Return the new value instead.");
    }

    @Override
    public <A, B> void forward(A key, B value, To to) {
        forward(key, value);
    }

    @Override
    public @Nullable String topic() {
        return record.partition == null ? null : record.partition.topic();
    }

    @Override
    public int partition() {
        return record.partition == null ? -1 : record.partition.partition();
    }

    @Override
    public long offset() {
        return record.offset;
    }

    @Override
    public Headers headers() {
        return record.headers;
    }

    @Override
    public long timestamp() {
        return record.timestamp;
    }
}
