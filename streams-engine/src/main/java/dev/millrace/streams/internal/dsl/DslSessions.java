package dev.millrace.streams.internal.dsl;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.internal.core.Nulls;
import dev.millrace.streams.kstream.Aggregator;
import dev.millrace.streams.kstream.EmitStrategy;
import dev.millrace.streams.kstream.Initializer;
import dev.millrace.streams.kstream.KTable;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.kstream.Merger;
import dev.millrace.streams.kstream.Named;
import dev.millrace.streams.kstream.Reducer;
import dev.millrace.streams.kstream.SessionWindowedKStream;
import dev.millrace.streams.kstream.SessionWindows;
import dev.millrace.streams.kstream.Windowed;
import dev.millrace.streams.state.SessionStore;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/** The aggregations by key and session. */
final class DslSessions<K extends @Nullable Object, V extends @Nullable Object>
        implements SessionWindowedKStream<K, V> {
    private final Grouping grouping;
    private final SessionWindows windows;
    private EmitStrategy emit = EmitStrategy.onWindowUpdate();

    DslSessions(Grouping grouping, SessionWindows windows) {
        this.grouping = grouping;
        this.windows = windows;
    }

    /** For a fold whose operator has called the initializer already, or that needs none. */
    static <A> Initializer<A> nothing() {
        return () -> Nulls.allow(null);
    }

    @Override
    public KTable<Windowed<K>, Long> count(
            Named named, Materialized<K, Long, SessionStore<Bytes, byte[]>> materialized) {
        new StoreOptions<>(materialized).skipIndexIfNameless(grouping.graph());
        return grouping.aggregate(
                shape(() -> 0L, (key, one, other) -> one + other), Grouping.Kind.count(), named, materialized);
    }

    @Override
    public KTable<Windowed<K>, V> reduce(
            Reducer<V> reducer, Named named, Materialized<K, V, SessionStore<Bytes, byte[]>> materialized) {
        Grouping.Kind<K, V, V> kind = Grouping.Kind.reduce(reducer);
        return grouping.aggregate(
                this.<V>shape(nothing(), (key, one, other) -> kind.fold().apply(key, other, one)),
                kind,
                named,
                materialized);
    }

    @Override
    public <VOut extends @Nullable Object> KTable<Windowed<K>, VOut> aggregate(
            Initializer<VOut> initializer,
            Aggregator<? super K, ? super V, VOut> aggregator,
            Merger<? super K, VOut> sessionMerger,
            Named named,
            Materialized<K, VOut, SessionStore<Bytes, byte[]>> materialized) {
        return grouping.aggregate(
                shape(initializer, sessionMerger),
                Grouping.Kind.<K, V, VOut>aggregate(nothing(), aggregator),
                named,
                materialized);
    }

    @Override
    public SessionWindowedKStream<K, V> emitStrategy(EmitStrategy emitStrategy) {
        emit = requireNonNull(emitStrategy, "emitStrategy");
        return this;
    }

    private <A> Shape shape(Initializer<A> initializer, Merger<? super K, A> merger) {
        return Shape.<K, A>of(windows, initializer, merger).emitting(emit);
    }
}
