package dev.millrace.streams.internal.state;

import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/** The keys of a store with a limit on their number, least recently used first. Queries count as uses, from any thread. */
final class Recency {
    private final int limit;
    private final Map<Bytes, Boolean> keys = new LinkedHashMap<>(16, 0.75f, true);

    Recency(int limit) {
        this.limit = limit;
    }

    synchronized void read(byte[] key) {
        keys.replace(Bytes.wrap(key), true);
    }

    synchronized void written(byte[] key, boolean present) {
        if (present) {
            keys.put(Bytes.wrap(key.clone()), true);
        } else {
            keys.remove(Bytes.wrap(key));
        }
    }

    /** Takes out the least recently used key if there are more than so many times the limit; otherwise null. */
    synchronized byte @Nullable [] surplus(int times) {
        if (keys.size() <= (long) times * limit) {
            return null;
        }
        Bytes oldest = keys.keySet().iterator().next();
        keys.remove(oldest);
        return oldest.get();
    }
}
