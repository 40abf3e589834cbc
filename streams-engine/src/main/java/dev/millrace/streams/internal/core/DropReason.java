package dev.millrace.streams.internal.core;

/** Why a record was left out. Status shows the names in lower case. */
public enum DropReason {
    NULL_KEY,
    NULL_VALUE,
    LATE,
    INVALID_TIMESTAMP,
    NO_PARTITION,
    UNREADABLE,
    FAILED,
    UNWRITABLE,
    DEAD_LETTERED
}
