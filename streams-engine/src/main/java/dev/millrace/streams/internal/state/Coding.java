package dev.millrace.streams.internal.state;

import dev.millrace.streams.DslStoreFormat;
import dev.millrace.streams.errors.StreamsException;
import dev.millrace.streams.internal.core.Codec;
import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.internal.core.Nulls;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/** Turns a store's keys and values into bytes and back. A store with headers keeps them in front of each value. */
final class Coding {
    final boolean hasHeaders;
    private final StoreSpec spec;
    private final String topic;
    private final Codec<Object> keys;
    private final Codec<Object> values;

    Coding(StoreSpec spec) {
        this.spec = spec;
        this.topic = spec.changelogTopic();
        this.keys = spec.key();
        this.values = spec.value();
        this.hasHeaders = spec.definition().format() == DslStoreFormat.HEADERS;
    }

    byte[] keyBytes(@Nullable Object key) {
        return keyBytes(key, scratchFor(keys));
    }

    /** The serializer may add to the headers. */
    byte[] keyBytes(@Nullable Object key, Headers own) {
        byte[] bytes = key == null ? null : keys.encode(topic, own, key);
        if (bytes == null) {
            throw new NullPointerException(
                    "The store \"%s\" was given a key that is null, or serializes to null.".formatted(spec.name()));
        }
        return bytes;
    }

    /** Null stays null, for an open bound. */
    byte @Nullable [] boundBytes(@Nullable Object key) {
        return key == null ? null : keyBytes(key);
    }

    byte @Nullable [] valueBytes(@Nullable Object value) {
        return value == null ? null : valueBytes(value, scratchFor(values));
    }

    /** The serializer may add to the headers, which a store with headers then keeps. */
    byte @Nullable [] valueBytes(@Nullable Object value, Headers own) {
        return value == null ? null : packed(values.encode(topic, own, value), own);
    }

    /** A changelog record's value as the store holds it. */
    byte @Nullable [] packed(byte @Nullable [] payload, Headers headers) {
        return hasHeaders && payload != null ? HeaderPrefix.join(headers, payload) : payload;
    }

    /** A held value as the changelog has it. */
    byte @Nullable [] payload(byte @Nullable [] held) {
        return hasHeaders && held != null ? HeaderPrefix.restOf(held) : held;
    }

    /** Decodes a key, with the headers of its held value if there are any. */
    Object key(byte[] bytes, byte @Nullable [] held) {
        return Nulls.allow(decode(keys, headersFor(keys, held), bytes));
    }

    @Nullable
    Object value(byte @Nullable [] held) {
        return held == null
                ? null
                : decode(values, headersFor(values, held), hasHeaders ? HeaderPrefix.restOf(held) : held);
    }

    private Headers headersFor(Codec<?> codec, byte @Nullable [] held) {
        return hasHeaders && held != null && codec.usesHeaders() ? HeaderPrefix.headersOf(held) : scratchFor(codec);
    }

    private @Nullable Object decode(Codec<Object> codec, Headers headers, byte[] bytes) {
        try {
            return codec.decode(topic, headers, bytes);
        } catch (RuntimeException e) {
            throw new StreamsException(
                    "%s could not read a %s of the store \"%s\" (%s), and threw %s. If that serde is the wrong one: %s"
                            .formatted(
                                    codec.deserializer().getClass().getName(),
                                    codec.usage().isKey() ? "key" : "value",
                                    spec.name(),
                                    codec.usage().origin(),
                                    e.getClass().getName(),
                                    codec.usage().remedy()),
                    e);
        }
    }

    /** A serde must neither find a record's headers in a store nor leave its own on the record. */
    private static Headers scratchFor(Codec<?> codec) {
        return codec.usesHeaders() ? new RecordHeaders() : InFlight.NO_HEADERS;
    }
}
