package dev.millrace.streams.query;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.processor.StateStore;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One partition's answer to a query, or the reason why it gave none. */
public interface QueryResult<R> {
    /** An answer, which is null for a key that is absent. */
    static <R> QueryResult<R> forResult(@Nullable R result) {
        return new Outcome<>(result, null, "");
    }

    /** A failure. */
    static <R> QueryResult<R> forFailure(FailureReason failureReason, String failureMessage) {
        return new Outcome<>(null, requireNonNull(failureReason, "failureReason"), failureMessage);
    }

    /** The failure of a store that does not know this kind of query. */
    static <R> QueryResult<R> forUnknownQueryType(Query<R> query, StateStore store) {
        return forFailure(
                FailureReason.UNKNOWN_QUERY_TYPE,
                "The store \"%s\" cannot answer this %s. Choose the query that fits the kind of store."
                        .formatted(store.name(), query.getClass().getName()));
    }

    /** The failure of a store that is behind. The partition is null for a store that has not opened. */
    static <R> QueryResult<R> notUpToBound(
            Position currentPosition, PositionBound positionBound, @Nullable Integer partition) {
        return forFailure(
                FailureReason.NOT_UP_TO_BOUND,
                "%s is at %s, short of %s. Try again shortly."
                        .formatted(
                                partition == null ? "The store" : "Partition " + partition,
                                currentPosition,
                                positionBound));
    }

    /** Adds a line on how the query ran. */
    void addExecutionInfo(String message);

    /** Says how far the store had come when it answered. */
    void setPosition(Position position);

    /** Whether there is an answer. */
    boolean isSuccess();

    /** Whether there is none. */
    boolean isFailure();

    /** How the query ran, if the request asked for that. */
    List<String> getExecutionInfo();

    /** How far the store had come. Bound a later query by it, so as never to read older state. */
    @Nullable
    Position getPosition();

    /** Why there is no answer. It throws {@link IllegalArgumentException} if there is one. */
    FailureReason getFailureReason();

    /** The same in words. */
    String getFailureMessage();

    /** The answer. It throws {@link IllegalArgumentException} if there is none. */
    @Nullable
    R getResult();
}
