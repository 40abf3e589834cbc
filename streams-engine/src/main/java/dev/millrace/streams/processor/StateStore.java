package dev.millrace.streams.processor;

import dev.millrace.streams.query.Position;
import dev.millrace.streams.query.PositionBound;
import dev.millrace.streams.query.Query;
import dev.millrace.streams.query.QueryConfig;
import dev.millrace.streams.query.QueryResult;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** State that belongs to one task. The engine opens, commits and closes it; a processor only reads and writes. */
public interface StateStore {
    /** Its name, unique in the topology. */
    String name();

    /** Opens the store, which registers {@code root} with the context so that it can be restored. */
    void init(StateStoreContext context, StateStore root);

    /** Makes all writes so far durable. The default of {@link #commit} calls it. */
    default void flush() {}

    /** Makes all writes so far durable. They reflect the changelog up to and including these offsets. */
    default void commit(Map<TopicPartition, Long> changelogOffsets) {
        flush();
    }

    /** Releases what the store holds. It may be called twice. */
    void close();

    /** Whether its data outlives the process. */
    boolean persistent();

    /** Whether it has been opened and not closed. */
    boolean isOpen();

    /** The changelog offset that the last {@link #commit} made durable, or null if the store does not keep it. */
    default @Nullable Long committedOffset(TopicPartition partition) {
        return null;
    }

    /** Answers a typed query. By default the store knows none. */
    default <R> QueryResult<R> query(Query<R> query, PositionBound positionBound, QueryConfig config) {
        return QueryResult.forUnknownQueryType(query, this);
    }

    /** The size of the writes that the store holds back until the next {@link #commit}. */
    default long approximateNumUncommittedBytes() {
        return 0;
    }

    /** How far the store has come in its task's inputs. */
    default Position getPosition() {
        throw new UnsupportedOperationException(
                "The store \"%s\" keeps no position. Implement getPosition.".formatted(name()));
    }
}
