package dev.millrace.streams.internal.operator;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.internal.core.Step;
import dev.millrace.streams.kstream.ValueMapperWithKey;
import org.jspecify.annotations.Nullable;

/** Maps values by calls on other threads. The task makes the calls, and the node's own step passes their results on. */
public record Concurrent<K extends @Nullable Object, V extends @Nullable Object, R extends @Nullable Object>(
        ValueMapperWithKey<? super K, ? super V, ? extends R> mapper, int maxInFlight) implements Operator<K, R, K, R> {
    public Concurrent {
        requireNonNull(mapper, "mapper");
        if (maxInFlight < 1) {
            throw new IllegalArgumentException("maxInFlight is %d, but must be at least 1.".formatted(maxInFlight));
        }
    }

    @Override
    public Step<K, R> wire(OperatorContext<K, R> context) {
        return context.downstream();
    }
}
