package dev.millrace.streams.simulator;

/** Where in a worker's step a fault can strike. */
enum Point {
    POLL,
    RESTORE,
    RECORD,
    SEND,
    BEFORE_FLUSH,
    AFTER_FLUSH,
    BEFORE_OFFSETS,
    /** The group has accepted the transaction's offsets, and can no longer fence it. */
    AFTER_OFFSETS,
    AFTER_COMMIT,
    AFTER_INIT,
    OFFSETS_FETCHED,
    JOINED,
    /** The member has its new assignment, and has yet to give up what that lacks. */
    REVOKING,
    BEFORE_DISK_WRITE,
    AFTER_DISK_WRITE;

    boolean isOnDisk() {
        return this == BEFORE_DISK_WRITE || this == AFTER_DISK_WRITE;
    }
}
