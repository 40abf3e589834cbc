package dev.millrace.streams.processor;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Says which child a record is forwarded to, and with which timestamp. */
public class To {
    /** The child, or null for all. */
    protected @Nullable String childName;

    /** The timestamp, or -1 for that of the record in hand. */
    protected long timestamp = -1;

    private To(@Nullable String childName) {
        this.childName = childName;
    }

    /** A copy. */
    protected To(To to) {
        this.childName = to.childName;
        this.timestamp = to.timestamp;
    }

    /** To one child. */
    public static To child(String childName) {
        return new To(childName);
    }

    /** To every child. */
    public static To all() {
        return new To((String) null);
    }

    /** Sets the timestamp. */
    public To withTimestamp(long timestamp) {
        this.timestamp = timestamp;
        return this;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof To that && timestamp == that.timestamp && Objects.equals(childName, that.childName);
    }

    @Override
    public int hashCode() {
        return Objects.hash(childName, timestamp);
    }

    @Override
    public String toString() {
        return "To{childName='" + childName + "', timestamp=" + timestamp + "}";
    }
}
