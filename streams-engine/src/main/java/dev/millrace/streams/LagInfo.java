package dev.millrace.streams;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How far one local partition of a store is behind its changelog. */
public class LagInfo {
    private final long current;
    private final long end;

    /** With the store's position and the changelog's end. */
    public LagInfo(long currentOffsetPosition, long endOffsetPosition) {
        this.current = currentOffsetPosition;
        this.end = endOffsetPosition;
    }

    /** The offset below which the store reflects its changelog. */
    public long currentOffsetPosition() {
        return current;
    }

    /** The offset after the changelog's last record. */
    public long endOffsetPosition() {
        return end;
    }

    /** The distance between the two. */
    public long offsetLag() {
        return Math.max(0, end - current);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof LagInfo that && current == that.current && end == that.end;
    }

    @Override
    public int hashCode() {
        return Objects.hash(current, end);
    }

    @Override
    public String toString() {
        return "LagInfo{currentOffsetPosition=%d, endOffsetPosition=%d, offsetLag=%d}"
                .formatted(current, end, offsetLag());
    }
}
