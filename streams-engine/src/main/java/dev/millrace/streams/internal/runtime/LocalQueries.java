package dev.millrace.streams.internal.runtime;

import dev.millrace.streams.KafkaStreams.State;
import dev.millrace.streams.StoreQueryParameters;
import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.errors.InvalidStateStoreException;
import dev.millrace.streams.errors.StreamsException;
import dev.millrace.streams.errors.StreamsNotStartedException;
import dev.millrace.streams.errors.StreamsStoppedException;
import dev.millrace.streams.errors.UnknownStateStoreException;
import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.query.FailureReason;
import dev.millrace.streams.query.QueryConfig;
import dev.millrace.streams.query.QueryResult;
import dev.millrace.streams.query.StateQueryRequest;
import dev.millrace.streams.query.StateQueryResult;
import dev.millrace.streams.state.QueryableStoreType;
import dev.millrace.streams.state.internals.StateStoreProvider;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.kafka.common.IsolationLevel;

/** Both kinds of query on an instance's stores. Any thread may call it, and it never waits for a worker. */
final class LocalQueries {
    private final LocalStores stores;
    private final Set<String> storeNames;
    private final IsolationLevel defaultLevel;
    private final Supplier<State> state;

    LocalQueries(LocalStores stores, Set<String> storeNames, StreamsConfig config, Supplier<State> state) {
        this.stores = stores;
        this.storeNames = storeNames;
        this.defaultLevel = config.defaultInteractiveQueryIsolationLevel();
        this.state = state;
    }

    <T> T store(StoreQueryParameters<T> parameters) {
        check(parameters.storeName(), IllegalStateException::new);
        return parameters
                .queryableStoreType()
                .create(
                        new StateStoreProvider() {
                            @Override
                            @SuppressWarnings("unchecked") // The type has accepted them.
                            public <S> List<S> stores(String name, QueryableStoreType<S> type) {
                                return (List<S>) stores.find(
                                        name, type, parameters.partition(), parameters.staleStoresEnabled());
                            }

                            @Override
                            public IsolationLevel defaultIsolationLevel() {
                                return defaultLevel;
                            }
                        },
                        parameters.storeName());
    }

    <R> StateQueryResult<R> query(StateQueryRequest<R> request) {
        check(request.getStoreName(), StreamsStoppedException::new);
        Map<Integer, Optional<StateStore>> local = stores.snapshot(request.getStoreName(), !request.isRequireActive());
        StateQueryResult<R> results = new StateQueryResult<>();
        if (local.containsKey(LocalStores.GLOBAL)) {
            results.setGlobalResult(ask(local, LocalStores.GLOBAL, request));
            return results;
        }
        for (int partition : request.isAllPartitions() ? local.keySet() : request.getPartitions()) {
            results.addResult(partition, ask(local, partition, request));
        }
        return results;
    }

    private <R> QueryResult<R> ask(
            Map<Integer, Optional<StateStore>> local, int partition, StateQueryRequest<R> request) {
        String subject = "Partition %d of the store \"%s\"".formatted(partition, request.getStoreName());
        Optional<StateStore> store = local.get(partition);
        if (store == null) {
            return QueryResult.forFailure(FailureReason.NOT_PRESENT, subject + " is not on this instance.");
        } else if (store.isEmpty()) {
            return QueryResult.forFailure(
                    request.isRequireActive() ? FailureReason.NOT_ACTIVE : FailureReason.NOT_UP_TO_BOUND,
                    subject + " is restoring or a standby. Try again, or ask another instance.");
        }
        try {
            return store.get()
                    .query(
                            request.getQuery(),
                            request.getPositionBound(),
                            new QueryConfig(
                                    request.executionInfoEnabled(),
                                    request.isolationLevel().orElse(defaultLevel)));
        } catch (InvalidStateStoreException closed) {
            return QueryResult.forFailure(
                    FailureReason.NOT_PRESENT, subject + " has just closed. Try again, or ask another instance.");
        } catch (StreamsException e) {
            return QueryResult.forFailure(FailureReason.STORE_EXCEPTION, subject + " failed. " + e.getMessage());
        }
    }

    private void check(String name, Function<String, RuntimeException> stopped) {
        State now = state.get();
        if (now == State.CREATED) {
            throw new StreamsNotStartedException("Call start() before asking for a store.");
        } else if (!now.isRunningOrRebalancing()) {
            throw stopped.apply("Cannot query a store while " + now + ".");
        } else if (!storeNames.contains(name)) {
            throw new UnknownStateStoreException(
                    "The topology has no store \"%s\". It has %s.".formatted(name, storeNames));
        }
    }
}
