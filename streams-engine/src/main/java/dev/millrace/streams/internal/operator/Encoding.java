package dev.millrace.streams.internal.operator;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.internal.core.Codec;
import dev.millrace.streams.internal.core.Nulls;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/** How an operator that builds its own messages or rows writes the user's keys or values into them. */
public record Encoding<T>(String topic, Codec<T> codec) {
    /** Settles the serde, which may be one of the settings' defaults. */
    @FunctionalInterface
    public interface Recipe<T> {
        Encoding<T> open(StreamsConfig config);
    }

    byte @Nullable [] write(@Nullable T data, Headers shared) {
        return data == null ? null : codec.encode(topic, own(shared), data);
    }

    /** For what is known not to be null. */
    byte[] writePresent(T data, Headers shared) {
        return requireNonNull(write(data, shared), "The serializer returned null.");
    }

    T read(byte @Nullable [] bytes, Headers shared) {
        return Nulls.allow(bytes == null ? null : codec.decode(topic, own(shared), bytes));
    }

    private Headers own(Headers shared) {
        return codec.usesHeaders() ? new RecordHeaders(shared) : shared;
    }
}
