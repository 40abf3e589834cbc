package dev.millrace.streams.state;

import java.util.Map;
import org.rocksdb.Options;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tunes RocksDB, on top of the engine's defaults. Name the class in {@code rocksdb.config.setter}. A task's stores share
 * one database: each gets its own column family options, and the first one's database options hold for all.
 */
public interface RocksDBConfigSetter {
    /** A logger for implementations. */
    Logger LOG = LoggerFactory.getLogger(RocksDBConfigSetter.class);

    /** Changes a store's options. It is called as the task opens. */
    void setConfig(String storeName, Options options, Map<String, Object> configs);

    /** Closes the native objects that {@link #setConfig} made. The engine closes the options. */
    void close(String storeName, Options options);
}
