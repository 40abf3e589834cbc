package dev.millrace.streams.state;

import org.apache.kafka.common.utils.Bytes;

/** Says where a key-value store keeps its bytes. */
public interface KeyValueBytesStoreSupplier extends StoreSupplier<KeyValueStore<Bytes, byte[]>> {}
