package dev.millrace.streams.internal.core;

import dev.millrace.streams.errors.StreamsException;
import java.util.Arrays;
import java.util.Set;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.DoubleSerializer;
import org.apache.kafka.common.serialization.FloatSerializer;
import org.apache.kafka.common.serialization.IntegerSerializer;
import org.apache.kafka.common.serialization.LongSerializer;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.kafka.common.serialization.ShortSerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.serialization.UUIDSerializer;
import org.jspecify.annotations.Nullable;

/** A serde at one place in the topology. It knows the place, so that a wrong serde is reported with its remedy. */
public final class Codec<T> {
    private static final Set<Class<?>> OF_IMMUTABLE_TYPES = Set.of(
            StringSerializer.class,
            LongSerializer.class,
            IntegerSerializer.class,
            ShortSerializer.class,
            DoubleSerializer.class,
            FloatSerializer.class,
            UUIDSerializer.class);

    private final Serializer<T> serializer;
    private final Deserializer<T> deserializer;
    private final Usage usage;
    private final boolean usesHeaders;
    private final boolean ofImmutableType;

    /**
     * Where a serde is used.
     *
     * @param place such as {@code topic "orders"} or {@code store "totals"}
     * @param remedy a sentence that says how to give this place another serde
     */
    public record Usage(String place, boolean isKey, Origin origin, String remedy) {}

    /** A source has no serializer, and a sink no deserializer. */
    public Codec(@Nullable Serializer<T> serializer, @Nullable Deserializer<T> deserializer, Usage usage) {
        this.serializer = serializer != null
                ? serializer
                : (topic, data) -> {
                    throw new IllegalStateException(usage.place() + " is only read");
                };
        this.deserializer = deserializer != null
                ? deserializer
                : (topic, data) -> {
                    throw new IllegalStateException(usage.place() + " is only written");
                };
        this.usage = usage;
        this.ofImmutableType = OF_IMMUTABLE_TYPES.contains(this.serializer.getClass());
        this.usesHeaders = takesHeaders(this.serializer, "serialize", Serializer.class)
                || takesHeaders(this.deserializer, "deserialize", Deserializer.class);
    }

    public static <T> Codec<T> of(Serde<T> serde, Usage usage) {
        return new Codec<>(serde.serializer(), serde.deserializer(), usage);
    }

    /** Serializes. If {@link #usesHeaders}, the headers must be the caller's own, since they may be changed. */
    public byte @Nullable [] encode(String topic, Headers headers, @Nullable T data) {
        try {
            return usesHeaders ? serializer.serialize(topic, headers, data) : serializer.serialize(topic, data);
        } catch (ClassCastException e) {
            throw new StreamsException(
                    "The %s of %s (%s) is a %s, which its serializer, %s, cannot write. %s"
                            .formatted(
                                    usage.isKey() ? "key" : "value",
                                    usage.place(),
                                    usage.origin(),
                                    data == null ? "null" : data.getClass().getName(),
                                    serializer.getClass().getName(),
                                    usage.remedy()),
                    e);
        }
    }

    /** As {@link #encode}, into an array that nobody else has. A user's serializer may reuse its own, or pass the user's on. */
    public byte @Nullable [] encodeOwn(String topic, Headers headers, @Nullable T data) {
        byte[] bytes = encode(topic, headers, data);
        return ofImmutableType ? bytes : Copies.of(bytes);
    }

    /** Deserializes, under the same rule as {@link #encode}. */
    public @Nullable T decode(String topic, Headers headers, byte @Nullable [] bytes) {
        return usesHeaders ? deserializer.deserialize(topic, headers, bytes) : deserializer.deserialize(topic, bytes);
    }

    /** Whether the serde can see headers at all. If not, any will do. */
    public boolean usesHeaders() {
        return usesHeaders;
    }

    /** Whether this is one of Kafka's own serdes for an immutable type, whose objects may be kept and shared. */
    public boolean isOfImmutableType() {
        return ofImmutableType;
    }

    public Serializer<T> serializer() {
        return serializer;
    }

    public Deserializer<T> deserializer() {
        return deserializer;
    }

    public Usage usage() {
        return usage;
    }

    /** Whether the class overrides a method that is given headers. Kafka's scalar serdes do so only to read buffers. */
    private static boolean takesHeaders(Object half, String method, Class<?> contract) {
        return Arrays.stream(half.getClass().getMethods())
                .filter(candidate -> candidate.getName().equals(method) && candidate.getDeclaringClass() != contract)
                .map(candidate -> Arrays.asList(candidate.getParameterTypes()))
                .anyMatch(types -> types.contains(Headers.class)
                        && (contract == Serializer.class || types.contains(byte[].class)));
    }
}
