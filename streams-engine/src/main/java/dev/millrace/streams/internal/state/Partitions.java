package dev.millrace.streams.internal.state;

import dev.millrace.streams.KeyValue;
import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.state.KeyValueIterator;
import dev.millrace.streams.state.WindowStoreIterator;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Queue;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The local partitions of a queried store, looked up anew for each query. */
final class Partitions<S> {
    final Supplier<List<StateStore>> stores;
    private final UnaryOperator<S> isolate;

    Partitions(Supplier<List<StateStore>> stores, UnaryOperator<S> isolate) {
        this.stores = stores;
        this.isolate = isolate;
    }

    @SuppressWarnings("unchecked")
    List<S> now() {
        List<S> partitions = new ArrayList<>((List<S>) stores.get());
        partitions.replaceAll(isolate);
        return partitions;
    }

    <T> @Nullable T first(Function<S, @Nullable T> lookUp) {
        for (S partition : now()) {
            T found = lookUp.apply(partition);
            if (found != null) {
                return found;
            }
        }
        return null;
    }

    <K, V> KeyValueIterator<K, V> each(Function<S, KeyValueIterator<K, V>> scan) {
        Chain<K, V> chain = new Chain<>(scan);
        return new Rows<>(chain, row -> row, chain::close);
    }

    <V> WindowStoreIterator<V> eachWindow(Function<S, KeyValueIterator<Long, V>> scan) {
        Chain<Long, V> chain = new Chain<>(scan);
        return new Rows.OfWindows<>(chain, row -> row, chain::close);
    }

    /** One partition's rows after another's. */
    private final class Chain<K, V> implements Iterator<KeyValue<K, V>> {
        private final Queue<KeyValueIterator<K, V>> rest = new ArrayDeque<>();

        Chain(Function<S, KeyValueIterator<K, V>> scan) {
            now().forEach(partition -> rest.add(scan.apply(partition)));
        }

        @Override
        public boolean hasNext() {
            while (!rest.isEmpty() && !rest.element().hasNext()) {
                rest.remove().close();
            }
            return !rest.isEmpty();
        }

        @Override
        public KeyValue<K, V> next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            return rest.element().next();
        }

        void close() {
            rest.forEach(KeyValueIterator::close);
        }
    }
}
