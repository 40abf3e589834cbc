package dev.millrace.streams.kstream;

import java.util.Map;

/** Windows of one size, which follow from a record's timestamp alone. */
public abstract class Windows<W extends Window> {
    /** A grace period of zero. */
    protected static final long NO_GRACE_PERIOD = 0;

    /** For subclasses. */
    protected Windows() {}

    /** The windows that hold the timestamp, by their start. */
    public abstract Map<Long, W> windowsFor(long timestamp);

    /** The length of a window, in milliseconds. */
    public abstract long size();

    /** For how many milliseconds of event time after its end a window still accepts records. */
    public abstract long gracePeriodMs();
}
