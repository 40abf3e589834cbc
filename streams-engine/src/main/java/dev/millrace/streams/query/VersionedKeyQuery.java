package dev.millrace.streams.query;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.state.VersionedRecord;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Asks a versioned store for one version of a key: the newest, unless a time is given. */
public final class VersionedKeyQuery<K, V> implements Query<VersionedRecord<V>> {
    private final K key;
    private final @Nullable Instant asOf;

    private VersionedKeyQuery(K key, @Nullable Instant asOf) {
        this.key = requireNonNull(key, "key");
        this.asOf = asOf;
    }

    /** Asks for this key's newest version. */
    public static <K, V> VersionedKeyQuery<K, V> withKey(K key) {
        return new VersionedKeyQuery<>(key, null);
    }

    /** Asks for the version that was valid at this time. */
    public VersionedKeyQuery<K, V> asOf(Instant asOfTimestamp) {
        return new VersionedKeyQuery<>(key, requireNonNull(asOfTimestamp, "asOfTimestamp"));
    }

    /** The key. */
    public K key() {
        return key;
    }

    /** The time, if one was given. */
    public Optional<Instant> asOfTimestamp() {
        return Optional.ofNullable(asOf);
    }
}
