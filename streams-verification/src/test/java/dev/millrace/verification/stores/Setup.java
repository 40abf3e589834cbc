package dev.millrace.verification.stores;

/**
 * One store, and the seed of the calls on it.
 *
 * @param shows what its builder shows beside each value
 * @param keeps what its supplier is asked to keep
 */
public record Setup(Kind kind, Place place, Format shows, Format keeps, boolean cached, long seed) {
    public enum Kind {
        KEY_VALUE,
        LRU,
        WINDOW,
        DUPLICATES,
        SESSION,
        VERSIONED
    }

    /** The user's stores hand each call on to a built-in one. */
    public enum Place {
        MEMORY,
        DISK,
        USERS_MEMORY,
        USERS_DISK
    }

    public enum Format {
        PLAIN,
        TIMESTAMPED,
        HEADERS
    }

    public boolean isPersistent() {
        return place == Place.DISK || place == Place.USERS_DISK;
    }

    public boolean isUsers() {
        return place == Place.USERS_MEMORY || place == Place.USERS_DISK;
    }

    /** Kafka Streams' cache and its sessions in memory go on showing what has expired, so their time never runs out. */
    public long retentionMs() {
        return cached || (kind == Kind.SESSION && !isPersistent()) ? 10_000_000 : 150_000;
    }
}
