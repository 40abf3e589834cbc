package dev.millrace.streams.internal.core;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.kstream.Suppressed;
import dev.millrace.streams.kstream.Suppressed.BufferConfig;
import dev.millrace.streams.kstream.Suppressed.EagerBufferConfig;
import dev.millrace.streams.kstream.Suppressed.StrictBufferConfig;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What {@link Suppressed} builds.
 *
 * @param waitMs null to wait until each key's window closes
 */
public record Suppression<K extends @Nullable Object>(
        @Nullable String name, @Nullable Long waitMs, Limits limits) implements Suppressed<K> {
    public static final StrictBufferConfig UNBOUNDED =
            new Strict(new Limits(Long.MAX_VALUE, Long.MAX_VALUE, false, Map.of()));

    /** The buffer's settings. It has no changelog if the topic's are null. */
    public record Limits(
            long maxRecords,
            long maxBytes,
            boolean emitsEarly,
            @Nullable Map<String, String> topicConfig) {}

    public static Limits limitsOf(BufferConfig<?> config) {
        if (requireNonNull(config, "bufferConfig") instanceof Buffer<?> ours) {
            return ours.limits();
        }
        throw new IllegalArgumentException("%s is no buffer that Millrace knows. Use BufferConfig's static methods."
                .formatted(config.getClass().getName()));
    }

    @Override
    public Suppressed<K> withName(String name) {
        return new Suppression<>(name, waitMs, limits);
    }

    private interface Buffer<BC extends BufferConfig<BC>> extends BufferConfig<BC> {
        Limits limits();

        BC with(long maxRecords, long maxBytes, @Nullable Map<String, String> topicConfig);

        @Override
        default BC withMaxRecords(long limit) {
            return with(limit, limits().maxBytes(), limits().topicConfig());
        }

        @Override
        default BC withMaxBytes(long limit) {
            return with(limits().maxRecords(), limit, limits().topicConfig());
        }

        @Override
        default StrictBufferConfig withNoBound() {
            return shutDownWhenFull().withMaxRecords(Long.MAX_VALUE).withMaxBytes(Long.MAX_VALUE);
        }

        @Override
        default StrictBufferConfig shutDownWhenFull() {
            return new Strict(limits()).with(limits().maxRecords(), limits().maxBytes(), limits().topicConfig());
        }

        @Override
        default EagerBufferConfig emitEarlyWhenFull() {
            return new Eager(limits()).with(limits().maxRecords(), limits().maxBytes(), limits().topicConfig());
        }

        @Override
        default BC withLoggingDisabled() {
            return with(limits().maxRecords(), limits().maxBytes(), null);
        }

        @Override
        default BC withLoggingEnabled(Map<String, String> config) {
            return with(limits().maxRecords(), limits().maxBytes(), Map.copyOf(config));
        }
    }

    private record Strict(Limits limits) implements Buffer<StrictBufferConfig>, StrictBufferConfig {
        @Override
        public Strict with(long maxRecords, long maxBytes, @Nullable Map<String, String> topicConfig) {
            return new Strict(new Limits(maxRecords, maxBytes, false, topicConfig));
        }
    }

    private record Eager(Limits limits) implements Buffer<EagerBufferConfig>, EagerBufferConfig {
        @Override
        public Eager with(long maxRecords, long maxBytes, @Nullable Map<String, String> topicConfig) {
            return new Eager(new Limits(maxRecords, maxBytes, true, topicConfig));
        }
    }
}
