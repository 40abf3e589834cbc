package dev.millrace.benchmarks.millrace;

import dev.millrace.benchmarks.pass.Reader;
import dev.millrace.streams.KafkaStreams;
import dev.millrace.streams.StoreQueryParameters;
import dev.millrace.streams.state.KeyValueIterator;
import dev.millrace.streams.state.QueryableStoreTypes;
import dev.millrace.streams.state.ReadOnlyKeyValueStore;

/** The store of a running count, for one reader. */
@SuppressWarnings("NullAway.Init") // The reader calls open first.
final class QueriedCounts implements Reader.Counts {
    static final String STORE = "counts";

    private final KafkaStreams streams;
    private ReadOnlyKeyValueStore<String, Long> store;

    QueriedCounts(KafkaStreams streams) {
        this.streams = streams;
    }

    @Override
    public boolean open() {
        if (streams.state() != KafkaStreams.State.RUNNING) {
            return false;
        }
        store = streams.store(StoreQueryParameters.fromNameAndType(STORE, QueryableStoreTypes.keyValueStore()));
        return true;
    }

    @Override
    public int get(String key) {
        return store.get(key) == null ? 0 : 1;
    }

    @Override
    public int range(String from, String to) {
        int found = 0;
        try (KeyValueIterator<String, Long> counts = store.range(from, to)) {
            while (counts.hasNext()) {
                found += Long.signum(counts.next().value);
            }
        }
        return found;
    }
}
