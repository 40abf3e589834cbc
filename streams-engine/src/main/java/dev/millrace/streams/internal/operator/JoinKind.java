package dev.millrace.streams.internal.operator;

/** Which sides of a join are kept when they have no partner. */
public enum JoinKind {
    INNER,
    LEFT,
    OUTER;

    public boolean keeps(boolean leftSide) {
        return this == OUTER || (this == LEFT && leftSide);
    }
}
