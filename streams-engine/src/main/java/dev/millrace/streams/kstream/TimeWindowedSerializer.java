package dev.millrace.streams.kstream;

import dev.millrace.streams.internal.core.WindowedKeys;
import java.nio.ByteBuffer;
import java.util.Map;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;

/** Writes a time window's key as the inner key and then the window's start. */
public class TimeWindowedSerializer<T extends @Nullable Object> implements Serializer<Windowed<T>> {
    /** The setting that names the inner key's serde, or its serializer. */
    public static final String WINDOWED_INNER_SERIALIZER_CLASS = "windowed.inner.serializer.class";

    private @Nullable Serializer<T> inner;

    /** Leaves the inner serializer to {@link #configure}. */
    public TimeWindowedSerializer() {}

    /** With the serializer of the inner key. */
    public TimeWindowedSerializer(Serializer<T> inner) {
        this.inner = inner;
    }

    @Override
    public void configure(Map<String, ?> configs, boolean isKey) {
        inner = WindowedKeys.inner(
                inner,
                configs,
                WINDOWED_INNER_SERIALIZER_CLASS,
                Serializer.class,
                Serde::serializer,
                made -> made.configure(configs, isKey));
    }

    @Override
    public byte @Nullable [] serialize(String topic, @Nullable Windowed<T> data) {
        return serialize(topic, new RecordHeaders(), data);
    }

    @Override
    public byte @Nullable [] serialize(String topic, Headers headers, @Nullable Windowed<T> data) {
        if (data == null) {
            return null;
        }
        byte[] key = serializeBaseKey(topic, headers, data);
        return ByteBuffer.allocate(key.length + Long.BYTES)
                .put(key)
                .putLong(data.window().start())
                .array();
    }

    /** The bytes of the inner key. */
    public byte[] serializeBaseKey(String topic, Windowed<T> data) {
        return serializeBaseKey(topic, new RecordHeaders(), data);
    }

    /** The same, for a serializer that uses headers. */
    public byte[] serializeBaseKey(String topic, Headers headers, Windowed<T> data) {
        return WindowedKeys.require(inner).serialize(topic, headers, data.key());
    }

    @Override
    public void close() {
        if (inner != null) {
            inner.close();
        }
    }
}
