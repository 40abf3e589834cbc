package dev.millrace.streams.query;

/** Why a partition gave no answer. */
public enum FailureReason {
    /** The store does not know this kind of query. */
    UNKNOWN_QUERY_TYPE,
    /** The request required a running task, and this one is restoring. */
    NOT_ACTIVE,
    /** The store has not yet reached the position that the request asked for. */
    NOT_UP_TO_BOUND,
    /** The partition is not on this instance. */
    NOT_PRESENT,
    /** The store has no such partition. */
    DOES_NOT_EXIST,
    /** The store threw. */
    STORE_EXCEPTION
}
