package dev.millrace.streams.internal.plan;

import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.internal.core.Origin;
import dev.millrace.streams.internal.state.StoreDefinition;
import dev.millrace.streams.state.StoreBuilder;
import java.util.function.Function;

/**
 * A store as it was declared.
 *
 * @param identity equal for two declarations of the same store
 * @param definition a function of the settings, which choose the DSL's kind of storage
 */
public record StoreDraft(
        String name,
        Origin origin,
        Object identity,
        Function<StreamsConfig, StoreDefinition<?>> definition,
        SerdePair serdes) {
    public static StoreDraft of(StoreBuilder<?> builder) {
        StoreDefinition<?> definition = StoreDefinition.of(builder);
        return new StoreDraft(
                definition.name(),
                Origin.ofCaller(),
                builder,
                config -> definition,
                SerdePair.of(definition.keySerde(), definition.valueSerde()).orStore(definition.name()));
    }
}
