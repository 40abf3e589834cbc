package dev.millrace.streams.state;

import org.apache.kafka.common.utils.Bytes;

/** Supplies session stores. */
public interface SessionBytesStoreSupplier extends StoreSupplier<SessionStore<Bytes, byte[]>> {
    /** The span of session ends that expire together. */
    long segmentIntervalMs();

    /** How long sessions are kept, in milliseconds. */
    long retentionPeriod();
}
