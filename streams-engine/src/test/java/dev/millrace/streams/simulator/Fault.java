package dev.millrace.streams.simulator;

/** What the {@link Nemesis} can do. */
enum Fault {
    /** The process dies, and the operating system still writes what it was given. */
    CRASH,
    /** The process dies with whatever was not synced. */
    POWER_LOSS,
    /** The process dies, and returns with an empty disk. */
    DISK_LOSS,
    /** The whole process stands still, heartbeats included, and goes on as a zombie. */
    FREEZE,
    /** One worker stands still, while its clients' threads go on. */
    STALL,
    /** The process runs on, but cannot reach the brokers. */
    CUT_OFF,
    /** Another instance starts or stops while this worker waits a little. */
    REBALANCE,
    /** Another host starts on a copy of this one's disk, and so under its name. */
    COPIED_DISK,
    /** The instance closes in good order, and starts again. */
    RESTART,
    /** A processor throws, once, after it has written its store. */
    FAILED_RECORD,
    FULL_DISK,
    /** A read finds a block corrupt. */
    DAMAGED_DISK,
    LOST_RECORD,
    LOST_ACK,
    LATE_ACK,
    /** A commit times out, and has succeeded, has failed or succeeds later. */
    UNKNOWN_COMMIT;

    /** Whether it can strike at any {@link Point}, as opposed to spoiling one kind of call. */
    boolean strikesAnywhere() {
        return compareTo(RESTART) <= 0;
    }

    boolean kills() {
        return compareTo(DISK_LOSS) <= 0;
    }
}
