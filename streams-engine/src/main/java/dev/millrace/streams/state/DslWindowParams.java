package dev.millrace.streams.state;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.DslStoreFormat;
import dev.millrace.streams.kstream.EmitStrategy;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What the DSL needs of a window store. */
public class DslWindowParams {
    private record Fields(
            String name,
            Duration retentionPeriod,
            Duration windowSize,
            boolean retainDuplicates,
            EmitStrategy emitStrategy,
            boolean isSlidingWindow,
            DslStoreFormat dslStoreFormat) {}

    private final Fields fields;

    /** Asks for a store with these traits. */
    public DslWindowParams(
            String name,
            Duration retentionPeriod,
            Duration windowSize,
            boolean retainDuplicates,
            EmitStrategy emitStrategy,
            boolean isSlidingWindow,
            DslStoreFormat dslStoreFormat) {
        this.fields = new Fields(
                requireNonNull(name, "name"),
                retentionPeriod,
                windowSize,
                retainDuplicates,
                emitStrategy,
                isSlidingWindow,
                dslStoreFormat);
    }

    /** The store's name. */
    public String name() {
        return fields.name();
    }

    /** How long it keeps windows. */
    public Duration retentionPeriod() {
        return fields.retentionPeriod();
    }

    /** The windows' length. */
    public Duration windowSize() {
        return fields.windowSize();
    }

    /** Whether a put adds a value rather than replacing one. */
    public boolean retainDuplicates() {
        return fields.retainDuplicates();
    }

    /** When the operator emits. */
    public EmitStrategy emitStrategy() {
        return fields.emitStrategy();
    }

    /** Whether the windows slide. */
    public boolean isSlidingWindow() {
        return fields.isSlidingWindow();
    }

    /** What it keeps beside each value. */
    public DslStoreFormat dslStoreFormat() {
        return fields.dslStoreFormat();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof DslWindowParams that && fields.equals(that.fields);
    }

    @Override
    public int hashCode() {
        return fields.hashCode();
    }

    @Override
    public String toString() {
        return fields.toString().replaceFirst("Fields", "DslWindowParams");
    }
}
