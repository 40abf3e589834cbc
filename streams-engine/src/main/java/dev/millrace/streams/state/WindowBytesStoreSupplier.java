package dev.millrace.streams.state;

import org.apache.kafka.common.utils.Bytes;

/** Says where a window store keeps its bytes, and for how long. */
public interface WindowBytesStoreSupplier extends StoreSupplier<WindowStore<Bytes, byte[]>> {
    /** The span of window starts that expire together. */
    long segmentIntervalMs();

    /** The length of a window in milliseconds. */
    long windowSize();

    /** Whether a key can have several values in one window. */
    boolean retainDuplicates();

    /** How long after its start a window is kept, in milliseconds. */
    long retentionPeriod();
}
