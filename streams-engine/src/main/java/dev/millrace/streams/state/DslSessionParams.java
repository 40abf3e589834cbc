package dev.millrace.streams.state;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.DslStoreFormat;
import dev.millrace.streams.kstream.EmitStrategy;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What the DSL needs of a session store. */
public class DslSessionParams {
    private record Fields(
            String name, Duration retentionPeriod, EmitStrategy emitStrategy, DslStoreFormat storeFormat) {}

    private final Fields fields;

    /** Asks for a store with these traits. */
    public DslSessionParams(
            String name, Duration retentionPeriod, EmitStrategy emitStrategy, DslStoreFormat storeFormat) {
        this.fields = new Fields(requireNonNull(name, "name"), retentionPeriod, emitStrategy, storeFormat);
    }

    /** The store's name. */
    public String name() {
        return fields.name();
    }

    /** How long it keeps sessions. */
    public Duration retentionPeriod() {
        return fields.retentionPeriod();
    }

    /** When the operator emits. */
    public EmitStrategy emitStrategy() {
        return fields.emitStrategy();
    }

    /** What it keeps beside each aggregate. */
    public DslStoreFormat storeFormat() {
        return fields.storeFormat();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof DslSessionParams that && fields.equals(that.fields);
    }

    @Override
    public int hashCode() {
        return fields.hashCode();
    }

    @Override
    public String toString() {
        return fields.toString().replaceFirst("Fields", "DslSessionParams");
    }
}
