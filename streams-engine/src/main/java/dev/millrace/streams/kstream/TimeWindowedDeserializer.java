package dev.millrace.streams.kstream;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.internal.core.TimeWindow;
import dev.millrace.streams.internal.core.WindowedKeys;
import java.nio.ByteBuffer;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;

/** Reads what {@link TimeWindowedSerializer} wrote. The bytes lack the window's end, so it must be told the size. */
public class TimeWindowedDeserializer<T extends @Nullable Object> implements Deserializer<Windowed<T>> {
    /** The setting that gives the windows' size in milliseconds. */
    public static final String WINDOW_SIZE_MS_CONFIG = "window.size.ms";

    /** The setting that names the inner key's serde, or its deserializer. */
    public static final String WINDOWED_INNER_DESERIALIZER_CLASS = "windowed.inner.deserializer.class";

    private @Nullable Deserializer<T> inner;
    private @Nullable Long windowSize;
    private boolean isChangelogTopic;

    /** Leaves the inner deserializer and the size to {@link #configure}. */
    public TimeWindowedDeserializer() {}

    /** With the deserializer of the inner key, and the windows' size in milliseconds. */
    public TimeWindowedDeserializer(@Nullable Deserializer<T> inner, @Nullable Long windowSize) {
        this.inner = inner;
        this.windowSize = windowSize;
    }

    /** The windows' size in milliseconds, or null if it is not known yet. */
    public @Nullable Long getWindowSize() {
        return windowSize;
    }

    @Override
    public void configure(Map<String, ?> configs, boolean isKey) {
        Object size = configs.get(WINDOW_SIZE_MS_CONFIG);
        if ((size == null) == (windowSize == null)) {
            throw new IllegalArgumentException(
                    "Give the windows' size exactly once: to the constructor, or as " + WINDOW_SIZE_MS_CONFIG + ".");
        }
        if (size != null) {
            windowSize = (Long) ConfigDef.parseType(WINDOW_SIZE_MS_CONFIG, size, ConfigDef.Type.LONG);
        }
        inner = WindowedKeys.inner(
                inner,
                configs,
                WINDOWED_INNER_DESERIALIZER_CLASS,
                Deserializer.class,
                Serde::deserializer,
                made -> made.configure(configs, isKey));
    }

    @Override
    public @Nullable Windowed<T> deserialize(String topic, byte @Nullable [] data) {
        return deserialize(topic, new RecordHeaders(), data);
    }

    @Override
    public @Nullable Windowed<T> deserialize(String topic, Headers headers, byte @Nullable [] data) {
        if (data == null || data.length == 0) {
            return null;
        }
        byte[] key = WindowedKeys.innerKey(data, isChangelogTopic ? Long.BYTES + Integer.BYTES : Long.BYTES);
        return new Windowed<>(
                WindowedKeys.require(inner).deserialize(topic, headers, key),
                TimeWindow.ofSize(
                        ByteBuffer.wrap(data).getLong(key.length), requireNonNull(windowSize, WINDOW_SIZE_MS_CONFIG)));
    }

    /** Says whether the keys come from a window store's changelog, where a sequence number follows the start. */
    public void setIsChangelogTopic(boolean isChangelogTopic) {
        this.isChangelogTopic = isChangelogTopic;
    }

    @Override
    public void close() {
        if (inner != null) {
            inner.close();
        }
    }
}
