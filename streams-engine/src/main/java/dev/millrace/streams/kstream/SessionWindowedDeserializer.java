package dev.millrace.streams.kstream;

import dev.millrace.streams.internal.core.SessionWindow;
import dev.millrace.streams.internal.core.WindowedKeys;
import java.nio.ByteBuffer;
import java.util.Map;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;

/** Reads what {@link SessionWindowedSerializer} wrote. */
public class SessionWindowedDeserializer<T extends @Nullable Object> implements Deserializer<Windowed<T>> {
    /** The setting that names the inner key's serde, or its deserializer. */
    public static final String WINDOWED_INNER_DESERIALIZER_CLASS =
            TimeWindowedDeserializer.WINDOWED_INNER_DESERIALIZER_CLASS;

    private @Nullable Deserializer<T> inner;

    /** Leaves the inner deserializer to {@link #configure}. */
    public SessionWindowedDeserializer() {}

    /** With the deserializer of the inner key. */
    public SessionWindowedDeserializer(Deserializer<T> inner) {
        this.inner = inner;
    }

    @Override
    public void configure(Map<String, ?> configs, boolean isKey) {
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
        byte[] key = WindowedKeys.innerKey(data, 2 * Long.BYTES);
        ByteBuffer bytes = ByteBuffer.wrap(data);
        return new Windowed<>(
                WindowedKeys.require(inner).deserialize(topic, headers, key),
                new SessionWindow(bytes.getLong(key.length + Long.BYTES), bytes.getLong(key.length)));
    }

    @Override
    public void close() {
        if (inner != null) {
            inner.close();
        }
    }
}
