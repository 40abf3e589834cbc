package dev.millrace.streams.state;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.DslStoreFormat;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the DSL needs of a key-value store. */
public class DslKeyValueParams {
    private final String name;
    private final DslStoreFormat format;

    /** Asks for a store of this name and format. */
    public DslKeyValueParams(String name, DslStoreFormat dslStoreFormat) {
        this.name = requireNonNull(name, "name");
        this.format = requireNonNull(dslStoreFormat, "dslStoreFormat");
    }

    /** The store's name. */
    public String name() {
        return name;
    }

    /** What it keeps beside each value. */
    public DslStoreFormat dslStoreFormat() {
        return format;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof DslKeyValueParams that && name.equals(that.name) && format == that.format;
    }

    @Override
    public int hashCode() {
        return Objects.hash(name, format);
    }

    @Override
    public String toString() {
        return "DslKeyValueParams{name=" + name + ", dslStoreFormat=" + format + "}";
    }
}
