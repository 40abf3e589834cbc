package dev.millrace.spring.config;

import java.util.Map;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.json.JsonMapper;

/** JSON of one declared type. It writes and reads no headers, so a record can never choose a class. Thread-safe. */
final class JsonSerde implements Serde<Object>, Serializer<Object>, Deserializer<Object> {
    private final JavaType type;
    private final Class<?> valueClass;
    private final ObjectWriter writer;
    private final ObjectReader reader;

    JsonSerde(JsonMapper mapper, JavaType type) {
        this.type = type;
        this.valueClass = ClassUtils.resolvePrimitiveIfNecessary(type.getRawClass());
        // A generic type's arguments are known only from the declaration; any other value knows its own class best.
        this.writer = type.hasGenericTypes() ? mapper.writerFor(type) : mapper.writer();
        this.reader = mapper.readerFor(type);
    }

    /** Whether it reads back what it wrote, and not just maps and lists. */
    boolean hasType() {
        return !type.isJavaLangObject();
    }

    @Override
    public byte @Nullable [] serialize(String topic, @Nullable Object data) {
        try {
            return data == null ? null : writer.writeValueAsBytes(valueClass.cast(data));
        } catch (JacksonException e) {
            throw new SerializationException("Cannot write a " + type.toCanonical() + " as JSON", e);
        }
    }

    @Override
    public @Nullable Object deserialize(String topic, byte @Nullable [] data) {
        try {
            return data == null ? null : reader.readValue(data);
        } catch (JacksonException e) {
            throw new SerializationException("The bytes are not the JSON of a " + type.toCanonical(), e);
        }
    }

    @Override
    public Serializer<Object> serializer() {
        return this;
    }

    @Override
    public Deserializer<Object> deserializer() {
        return this;
    }

    @Override
    public void configure(Map<String, ?> settings, boolean isKey) {}

    @Override
    public void close() {}

    @Override
    public String toString() {
        return "json:" + type.toCanonical();
    }
}
