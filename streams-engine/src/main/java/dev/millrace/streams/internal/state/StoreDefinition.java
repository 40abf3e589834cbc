package dev.millrace.streams.internal.state;

import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.state.StoreBuilder;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;

/** A builder that {@code Stores} made. The planner reads its serdes, and fills the gaps. */
public interface StoreDefinition<T extends StateStore> extends StoreBuilder<T> {
    @Nullable
    Serde<?> keySerde();

    @Nullable
    Serde<?> valueSerde();
}
