package dev.millrace.spring.query;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One read of a store, which any instance can make of the partitions that it has.
 *
 * @param key the key, or where a scan begins; null for a scan from the first key
 * @param lastKey where a scan ends; null for none
 * @param from with {@code to}, the starts of the windows
 * @param limit how many keys a page of a scan has
 */
record Query(Kind kind, @Nullable Object key, @Nullable Object lastKey, Instant from, Instant to, int limit) {
    /** The order is part of {@link Wire}'s format. */
    enum Kind {
        VALUE,
        WINDOWS,
        SESSIONS,
        FIRST_PAGE,
        /** Leaves out the key at which it begins. */
        NEXT_PAGE
    }

    static Query ofKey(Kind kind, Object key, Instant from, Instant to) {
        return new Query(
                kind,
                requireNonNull(key, "key"),
                null,
                requireNonNull(from, "from"),
                requireNonNull(to, "to"),
                Integer.MAX_VALUE);
    }

    static Query ofKey(Kind kind, Object key) {
        return ofKey(kind, key, Instant.EPOCH, Instant.EPOCH);
    }

    static Query page(Kind kind, @Nullable Object key, @Nullable Object lastKey, int limit) {
        return new Query(kind, key, lastKey, Instant.EPOCH, Instant.EPOCH, limit);
    }

    /** A scan needs every partition. A key lives in one, so the first partition that has it gives the whole answer. */
    boolean isScan() {
        return kind == Kind.FIRST_PAGE || kind == Kind.NEXT_PAGE;
    }
}
