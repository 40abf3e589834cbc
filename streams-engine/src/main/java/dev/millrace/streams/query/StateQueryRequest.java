package dev.millrace.streams.query;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.common.IsolationLevel;
import org.jspecify.annotations.Nullable;

/**
 * A query, with the store to ask and the terms on which to ask it. Each change gives a new object.
 *
 * <pre>{@code
 * Long count = streams.query(StateQueryRequest.inStore("counts").withQuery(KeyQuery.<String, Long>withKey("anvil")))
 *     .getOnlyPartitionResult()
 *     .getResult();
 * }</pre>
 */
public class StateQueryRequest<R> {
    private final String storeName;
    private final Query<R> query;
    private PositionBound bound = PositionBound.unbounded();
    private @Nullable Set<Integer> partitions;
    private boolean executionInfo;
    private boolean requireActive;
    private @Nullable IsolationLevel isolationLevel;

    /** A request that has its store and lacks its query. */
    public static class InStore {
        private final String name;

        private InStore(String name) {
            this.name = name;
        }

        /** Asks this of all local partitions. */
        public <R> StateQueryRequest<R> withQuery(Query<R> query) {
            return new StateQueryRequest<>(name, query);
        }
    }

    private StateQueryRequest(String storeName, Query<R> query) {
        this.storeName = storeName;
        this.query = query;
    }

    /** Starts a request to this store. */
    public static InStore inStore(String name) {
        return new InStore(name);
    }

    /** Makes partitions that are behind the bound fail instead of answering. */
    public StateQueryRequest<R> withPositionBound(PositionBound positionBound) {
        return changed(copy -> copy.bound = positionBound);
    }

    /** Asks all local partitions. */
    public StateQueryRequest<R> withAllPartitions() {
        return changed(copy -> copy.partitions = null);
    }

    /** Asks these partitions. Those that are not local fail. */
    public StateQueryRequest<R> withPartitions(Set<Integer> partitions) {
        return changed(copy -> copy.partitions = Set.copyOf(partitions));
    }

    /** Makes each answer say how it came about. */
    public StateQueryRequest<R> enableExecutionInfo() {
        return changed(copy -> copy.executionInfo = true);
    }

    /** Makes partitions whose task is not running fail instead of answering. */
    public StateQueryRequest<R> requireActive() {
        return changed(copy -> copy.requireActive = true);
    }

    /** Overrides {@code default.interactive.query.isolation.level}. */
    public StateQueryRequest<R> withIsolationLevel(IsolationLevel level) {
        return changed(copy -> copy.isolationLevel = requireNonNull(level, "level"));
    }

    /** The store's name. */
    public String getStoreName() {
        return storeName;
    }

    /** What a partition must have reached. */
    public PositionBound getPositionBound() {
        return bound;
    }

    /** The query. */
    public Query<R> getQuery() {
        return query;
    }

    /** Whether all local partitions are asked. */
    public boolean isAllPartitions() {
        return partitions == null;
    }

    /** The partitions that are asked. It throws {@link IllegalStateException} if all are. */
    public Set<Integer> getPartitions() {
        if (partitions == null) {
            throw new IllegalStateException("The request names no partitions. Ask isAllPartitions() first.");
        }
        return partitions;
    }

    /** Whether {@link #enableExecutionInfo} was called. */
    public boolean executionInfoEnabled() {
        return executionInfo;
    }

    /** Whether {@link #requireActive} was called. */
    public boolean isRequireActive() {
        return requireActive;
    }

    /** The level, if one was set. */
    public Optional<IsolationLevel> isolationLevel() {
        return Optional.ofNullable(isolationLevel);
    }

    private StateQueryRequest<R> changed(Consumer<StateQueryRequest<R>> change) {
        StateQueryRequest<R> copy = new StateQueryRequest<>(storeName, query);
        copy.bound = bound;
        copy.partitions = partitions;
        copy.executionInfo = executionInfo;
        copy.requireActive = requireActive;
        copy.isolationLevel = isolationLevel;
        change.accept(copy);
        return copy;
    }
}
