package dev.millrace.streams.state;

import static java.util.Objects.requireNonNull;

import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A value, and the time during which it was valid. */
public final class VersionedRecord<V> {
    private final V value;
    private final long timestamp;
    private final Optional<Long> validTo;

    /** A version with no known end. */
    public VersionedRecord(V value, long timestamp) {
        this(value, timestamp, Optional.empty());
    }

    /** A version that another has replaced. */
    public VersionedRecord(V value, long timestamp, long validTo) {
        this(value, timestamp, Optional.of(validTo));
    }

    private VersionedRecord(V value, long timestamp, Optional<Long> validTo) {
        this.value = requireNonNull(value, "value cannot be null");
        this.timestamp = timestamp;
        this.validTo = validTo;
    }

    /** The value, which is never null. */
    public V value() {
        return value;
    }

    /** When it became valid. */
    public long timestamp() {
        return timestamp;
    }

    /** When it stopped being valid, if that is known. */
    public Optional<Long> validTo() {
        return validTo;
    }

    @Override
    public String toString() {
        return "<" + value + "," + timestamp + "," + validTo + ">";
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof VersionedRecord<?> that
                && timestamp == that.timestamp
                && value.equals(that.value)
                && validTo.equals(that.validTo);
    }

    @Override
    public int hashCode() {
        return Objects.hash(value, timestamp, validTo);
    }
}
