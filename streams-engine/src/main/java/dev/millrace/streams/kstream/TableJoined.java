package dev.millrace.streams.kstream;

import dev.millrace.streams.processor.StreamPartitioner;
import org.jspecify.annotations.Nullable;

/**
 * The options of a foreign-key join. It needs a table's partitioner only if that table is not partitioned by the hash of
 * its keys. A partitioner is given a null value, and must name one partition.
 */
public class TableJoined<K extends @Nullable Object, KO extends @Nullable Object>
        implements NamedOperation<TableJoined<K, KO>> {
    protected final @Nullable StreamPartitioner<K, Void> partitioner;
    protected final @Nullable StreamPartitioner<KO, Void> otherPartitioner;
    protected final @Nullable String name;

    private TableJoined(
            @Nullable StreamPartitioner<K, Void> partitioner,
            @Nullable StreamPartitioner<KO, Void> otherPartitioner,
            @Nullable String name) {
        this.partitioner = partitioner;
        this.otherPartitioner = otherPartitioner;
        this.name = name;
    }

    /** Copies. */
    protected TableJoined(TableJoined<K, KO> other) {
        this(other.partitioner, other.otherPartitioner, other.name);
    }

    /** With the partitioners of the left and the right table. */
    public static <K extends @Nullable Object, KO extends @Nullable Object> TableJoined<K, KO> with(
            @Nullable StreamPartitioner<K, Void> partitioner, @Nullable StreamPartitioner<KO, Void> otherPartitioner) {
        return new TableJoined<>(partitioner, otherPartitioner, null);
    }

    /** With what the names of the join's nodes, topics and subscription store start with. */
    public static <K extends @Nullable Object, KO extends @Nullable Object> TableJoined<K, KO> as(
            @Nullable String name) {
        return new TableJoined<>(null, null, name);
    }

    /** Sets the left table's partitioner. */
    public TableJoined<K, KO> withPartitioner(@Nullable StreamPartitioner<K, Void> partitioner) {
        return new TableJoined<>(partitioner, otherPartitioner, name);
    }

    /** Sets the right table's partitioner. */
    public TableJoined<K, KO> withOtherPartitioner(@Nullable StreamPartitioner<KO, Void> otherPartitioner) {
        return new TableJoined<>(partitioner, otherPartitioner, name);
    }

    @Override
    public TableJoined<K, KO> withName(@Nullable String name) {
        return new TableJoined<>(partitioner, otherPartitioner, name);
    }
}
