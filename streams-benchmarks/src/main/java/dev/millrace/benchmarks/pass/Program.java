package dev.millrace.benchmarks.pass;

/** The topologies that an engine can be asked to run. */
public enum Program {
    FILTER(false),
    COUNT(true),
    TUMBLING(true),
    REKEY(true),
    HOPPING_JSON(true),
    HOPPING_LIVE(true),
    THREE_STORES(true),
    SESSION(true),
    TABLE_JOIN(false),
    STREAM_JOIN(false),
    FOREIGN_KEY(true),
    DEDUPE(false),
    MINUTE_COUNT(true),
    MAP_VALUES(false),
    /** {@link #COUNT}, while a {@link Reader} queries as fast as it can. */
    QUERIED_COUNT(true),
    PACED_QUERIED_COUNT(true),
    EXPIRING_COUNT(true),
    /** The same, sampling its {@link Usage}. */
    WATCHED_EXPIRING_COUNT(true),
    SLOW_CALLS(false),
    LATEST(true),
    LATE_COUNT(true),
    HOPPING_BY_KEY(true),
    SLIDING(true),
    OUTER_JOIN(false),
    TABLE_TABLE_JOIN(true),
    TABLE_GROUP_BY(true),
    UNCACHED_COUNT(false),
    SUPPRESS(true),
    GLOBAL_JOIN(false),
    RANGE_SCAN(false),
    PREFIX_SCAN(false),
    PUNCTUATOR(false),
    VERSIONED(false),
    /** {@link #COUNT} on the test driver. */
    DRIVEN_COUNT(true);

    /** Starts the value of an outer join's result that has one side only. */
    public static final char UNMATCHED = '?';

    private final boolean table;

    Program(boolean table) {
        this.table = table;
    }

    /** Returns the program that this one is to Kafka Streams, which lacks Millrace's {@link Additions}. */
    public Program withoutAdditions() {
        return this == HOPPING_LIVE ? HOPPING_JSON : this;
    }

    /** Whether the output is a table's updates, of which only each key's last is the same on every run. */
    public boolean writesTable() {
        return table;
    }
}
