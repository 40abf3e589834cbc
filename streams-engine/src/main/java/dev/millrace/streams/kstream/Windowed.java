package dev.millrace.streams.kstream;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The key of a windowed result: the records' key, and the window that they fell into. */
public class Windowed<K extends @Nullable Object> {
    private final K key;
    private final Window window;

    /** Pairs a key with a window. */
    public Windowed(K key, Window window) {
        this.key = key;
        this.window = window;
    }

    /** The records' key. */
    public K key() {
        return key;
    }

    /** The window. */
    public Window window() {
        return window;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Windowed<?> that && window.equals(that.window) && Objects.equals(key, that.key);
    }

    @Override
    public int hashCode() {
        return 31 * window.hashCode() + Objects.hashCode(key);
    }

    @Override
    public String toString() {
        return "[" + key + "@" + window.start() + "/" + window.end() + "]";
    }
}
