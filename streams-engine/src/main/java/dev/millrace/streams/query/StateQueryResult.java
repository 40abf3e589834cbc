package dev.millrace.streams.query;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The answers of all partitions that a request reached. */
public class StateQueryResult<R> {
    private final Map<Integer, QueryResult<R>> partitionResults = new TreeMap<>();
    private @Nullable QueryResult<R> globalResult;

    /** Sets the answer of a global store. */
    public void setGlobalResult(QueryResult<R> result) {
        globalResult = result;
    }

    /** Sets one partition's answer. */
    public void addResult(int partition, QueryResult<R> result) {
        partitionResults.put(partition, result);
    }

    /** The answers by partition. */
    public Map<Integer, QueryResult<R>> getPartitionResults() {
        return partitionResults;
    }

    /**
     * The one partition that found something or failed; null if none did.
     *
     * @throws IllegalArgumentException if several did
     */
    public @Nullable QueryResult<R> getOnlyPartitionResult() {
        List<QueryResult<R>> telling = partitionResults.values().stream()
                .filter(result -> result.isFailure() || result.getResult() != null)
                .toList();
        if (telling.size() > 1) {
            throw new IllegalArgumentException(
                    "%d partitions found something or failed. Use getPartitionResults().".formatted(telling.size()));
        }
        return telling.isEmpty() ? null : telling.get(0);
    }

    /** The answer of a global store; null for any other. */
    public @Nullable QueryResult<R> getGlobalResult() {
        return globalResult;
    }

    /** The positions of all answers, merged. */
    public Position getPosition() {
        Position all = Position.emptyPosition().merge(globalResult == null ? null : globalResult.getPosition());
        partitionResults.values().forEach(result -> all.merge(result.getPosition()));
        return all;
    }

    @Override
    public String toString() {
        return "StateQueryResult{partitionResults=" + partitionResults + ", globalResult=" + globalResult + "}";
    }
}
