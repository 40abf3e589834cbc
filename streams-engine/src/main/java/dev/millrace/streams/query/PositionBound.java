package dev.millrace.streams.query;

import org.jspecify.annotations.Nullable;

/** The least that a store must have seen to answer a query. */
public class PositionBound {
    private final Position position;

    private PositionBound(Position position) {
        this.position = position;
    }

    /** Any store may answer. */
    public static PositionBound unbounded() {
        return new PositionBound(Position.emptyPosition());
    }

    /** Only a store that has reached the position, as it is now, may answer. */
    public static PositionBound at(Position position) {
        return new PositionBound(position.copy());
    }

    /** Whether any store may answer. */
    public boolean isUnbounded() {
        return position.isEmpty();
    }

    /** The position to reach. */
    public Position position() {
        return position;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PositionBound that && position.equals(that.position);
    }

    /** Always throws, as {@link Position#hashCode} does. */
    @Override
    public int hashCode() {
        return position.hashCode();
    }

    @Override
    public String toString() {
        return "PositionBound{position=" + position + "}";
    }
}
