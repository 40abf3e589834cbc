package dev.millrace.streams;

import dev.millrace.streams.state.QueryableStoreType;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Says which local store to query, and how. Each change gives a new object. */
public class StoreQueryParameters<T> {
    private final String storeName;
    private final QueryableStoreType<T> type;
    private final @Nullable Integer partition;
    private final boolean staleStores;

    /** Sets everything at once. */
    protected StoreQueryParameters(
            String storeName, QueryableStoreType<T> type, @Nullable Integer partition, boolean staleStores) {
        this.storeName = storeName;
        this.type = type;
        this.partition = partition;
        this.staleStores = staleStores;
    }

    /** Asks for all local partitions of a store. */
    public static <T> StoreQueryParameters<T> fromNameAndType(String storeName, QueryableStoreType<T> type) {
        return new StoreQueryParameters<>(storeName, type, null, false);
    }

    /** Asks for one partition alone. */
    public StoreQueryParameters<T> withPartition(@Nullable Integer partition) {
        return new StoreQueryParameters<>(storeName, type, partition, staleStores);
    }

    /** Accepts an answer while some local partitions are still restoring; it leaves those out. */
    public StoreQueryParameters<T> enableStaleStores() {
        return new StoreQueryParameters<>(storeName, type, partition, true);
    }

    /** The store's name. */
    public String storeName() {
        return storeName;
    }

    /** The kind of view. */
    public QueryableStoreType<T> queryableStoreType() {
        return type;
    }

    /** The one partition, or null for all. */
    public @Nullable Integer partition() {
        return partition;
    }

    /** Whether {@link #enableStaleStores} was called. */
    public boolean staleStoresEnabled() {
        return staleStores;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof StoreQueryParameters<?> that
                && storeName.equals(that.storeName)
                && type.equals(that.type)
                && Objects.equals(partition, that.partition)
                && staleStores == that.staleStores;
    }

    @Override
    public int hashCode() {
        return Objects.hash(storeName, type, partition, staleStores);
    }

    @Override
    public String toString() {
        return "StoreQueryParameters{storeName=%s, partition=%s, staleStores=%s}"
                .formatted(storeName, partition, staleStores);
    }
}
