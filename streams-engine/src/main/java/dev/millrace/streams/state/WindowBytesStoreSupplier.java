package dev.millrace.streams.state;

import org.apache.kafka.common.utils.Bytes;

/** Supplies window stores. */
public interface WindowBytesStoreSupplier extends StoreSupplier<WindowStore<Bytes, byte[]>> {
    /** The span of window starts that expire together. */
    long segmentIntervalMs();

    /** The windows' length in milliseconds. */
    long windowSize();

    /** Whether a put adds a value rather than replacing one. */
    boolean retainDuplicates();

    /** How long windows are kept, in milliseconds. */
    long retentionPeriod();
}
