package dev.millrace.streams.internal.state;

import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.state.RocksDBConfigSetter;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.IsolationLevel;
import org.jspecify.annotations.Nullable;

/** The settings that only stores read. */
final class StateSettings {

    private StateSettings() {}

    /** Whether stores keep what each write replaces until the commit, which queries of committed data need. */
    static boolean isolatesQueries(StreamsConfig config) {
        return config.getBoolean(StreamsConfig.TRANSACTIONAL_STATE_STORES_CONFIG)
                || config.defaultInteractiveQueryIsolationLevel() == IsolationLevel.READ_COMMITTED;
    }

    static @Nullable RocksDBConfigSetter newConfigSetter(StreamsConfig config) {
        return config.getConfiguredInstance(
                StreamsConfig.ROCKSDB_CONFIG_SETTER_CLASS_CONFIG, RocksDBConfigSetter.class);
    }

    /** Every setting, as user code is shown them. */
    static Map<String, Object> all(StreamsConfig config) {
        Map<String, Object> all = new HashMap<>(config.originals());
        all.putAll(config.values());
        return all;
    }
}
