package dev.millrace.spring.query;

import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.state.QueryableStoreType;
import dev.millrace.streams.state.internals.StateStoreProvider;
import java.util.List;
import org.apache.kafka.common.IsolationLevel;
import org.springframework.util.Assert;

/** Refuses a store of another kind for good. The engine's own refusal looks like one that is worth another attempt. */
record RightKind<T>(QueryableStoreType<T> type) implements QueryableStoreType<T> {
    @Override
    public boolean accepts(StateStore store) {
        Assert.isTrue(
                type.accepts(store),
                () -> "The store \"%s\" is of another kind. Choose keyValue, window or session to fit it."
                        .formatted(store.name()));
        return true;
    }

    @Override
    public T create(StateStoreProvider provider, String store) {
        return type.create(
                new StateStoreProvider() {
                    @Override
                    public <S> List<S> stores(String name, QueryableStoreType<S> wanted) {
                        return provider.stores(name, new RightKind<>(wanted));
                    }

                    @Override
                    public IsolationLevel defaultIsolationLevel() {
                        return provider.defaultIsolationLevel();
                    }
                },
                store);
    }
}
