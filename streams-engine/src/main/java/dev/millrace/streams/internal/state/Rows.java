package dev.millrace.streams.internal.state;

import dev.millrace.streams.KeyValue;
import dev.millrace.streams.state.KeyValueIterator;
import dev.millrace.streams.state.WindowStoreIterator;
import java.util.Iterator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The iterator that users get. It decodes each entry when it is asked for. */
class Rows<K, V, T> implements KeyValueIterator<K, V> {
    private final Iterator<T> source;
    private final Function<T, KeyValue<K, V>> decode;
    private final Runnable onClose;
    private @Nullable KeyValue<K, V> peeked;

    Rows(Iterator<T> source, Function<T, KeyValue<K, V>> decode, Runnable onClose) {
        this.source = source;
        this.decode = decode;
        this.onClose = onClose;
    }

    @Override
    public boolean hasNext() {
        return peeked != null || source.hasNext();
    }

    @Override
    public KeyValue<K, V> next() {
        KeyValue<K, V> row = peeked != null ? peeked : decode.apply(source.next());
        peeked = null;
        return row;
    }

    @Override
    public K peekNextKey() {
        peeked = next();
        return peeked.key;
    }

    @Override
    public void close() {
        onClose.run();
    }

    /** The same, under the type that a fetch of one key's windows has. */
    static final class OfWindows<V, T> extends Rows<Long, V, T> implements WindowStoreIterator<V> {
        OfWindows(Iterator<T> source, Function<T, KeyValue<Long, V>> decode, Runnable onClose) {
            super(source, decode, onClose);
        }
    }
}
