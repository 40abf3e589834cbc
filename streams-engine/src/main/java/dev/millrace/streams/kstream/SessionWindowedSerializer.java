package dev.millrace.streams.kstream;

import java.nio.ByteBuffer;
import java.util.Map;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;

/** Writes a session's key as the inner key, the session's end and then its start. */
public class SessionWindowedSerializer<T extends @Nullable Object> implements Serializer<Windowed<T>> {
    /** The setting that names the inner key's serde, or its serializer. */
    public static final String WINDOWED_INNER_SERIALIZER_CLASS = TimeWindowedSerializer.WINDOWED_INNER_SERIALIZER_CLASS;

    private final TimeWindowedSerializer<T> base;

    /** Leaves the inner serializer to {@link #configure}. */
    public SessionWindowedSerializer() {
        this.base = new TimeWindowedSerializer<>();
    }

    /** With the serializer of the inner key. */
    public SessionWindowedSerializer(Serializer<T> inner) {
        this.base = new TimeWindowedSerializer<>(inner);
    }

    @Override
    public void configure(Map<String, ?> configs, boolean isKey) {
        base.configure(configs, isKey);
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
        return ByteBuffer.allocate(key.length + 2 * Long.BYTES)
                .put(key)
                .putLong(data.window().end())
                .putLong(data.window().start())
                .array();
    }

    /** The bytes of the inner key. */
    public byte[] serializeBaseKey(String topic, Windowed<T> data) {
        return base.serializeBaseKey(topic, data);
    }

    /** The same, for a serializer that uses headers. */
    public byte[] serializeBaseKey(String topic, Headers headers, Windowed<T> data) {
        return base.serializeBaseKey(topic, headers, data);
    }

    @Override
    public void close() {
        base.close();
    }
}
