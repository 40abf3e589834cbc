package dev.millrace.streams.query;

/** The order of a scan within one partition. */
public enum ResultOrder {
    /** Whichever the store finds cheapest. */
    ANY,
    /** Lowest first. */
    ASCENDING,
    /** Highest first. */
    DESCENDING
}
