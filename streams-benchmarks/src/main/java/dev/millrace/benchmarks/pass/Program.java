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
    MINUTE_COUNT(true);

    private final boolean table;

    Program(boolean table) {
        this.table = table;
    }

    /** Whether the output is a table's updates, of which only each key's last is the same on every run. */
    public boolean writesTable() {
        return table;
    }
}
