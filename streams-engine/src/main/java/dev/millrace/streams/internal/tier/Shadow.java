package dev.millrace.streams.internal.tier;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What some keys held before they were written. Laid over a tier, it shows the tier as it was. */
final class Shadow {
    private static final int ENTRY_BYTES = 112;

    private final Map<Long, NavigableMap<byte[], Stored>> segments = new HashMap<>();
    private final Usage usage;
    private long bytes;

    Shadow(Usage usage) {
        this.usage = usage;
    }

    /** Keeps what the cell holds now, unless an earlier value is kept already. */
    void keep(Cell cell, Tier tier) {
        segments.computeIfAbsent(cell.segmentId, id -> new TreeMap<>(Arrays::compareUnsigned))
                .computeIfAbsent(cell.key.clone(), key -> {
                    Stored now = requireNonNullElse(tier.peek(new Cell(cell.segmentId, key)), new Stored(key, null, 0));
                    account(ENTRY_BYTES + now.bytes());
                    return now;
                });
    }

    /** Null if the key was not written. */
    @Nullable
    Stored get(Cell cell) {
        NavigableMap<byte[], Stored> kept = segments.get(cell.segmentId);
        Stored found = kept == null ? null : kept.get(cell.key);
        return found == null ? null : copyOf(found);
    }

    List<Stored> page(Page page) {
        NavigableMap<byte[], Stored> kept = segments.get(page.segment());
        List<Stored> rows = new ArrayList<>();
        if (kept != null) {
            Iterator<byte[]> keys = page.within(kept.navigableKeySet()).iterator();
            for (long size = 0; keys.hasNext() && !page.isFull(rows.size(), size); ) {
                Stored row = copyOf(requireNonNull(kept.get(keys.next())));
                rows.add(row);
                size += row.bytes();
            }
        }
        return rows;
    }

    void clear() {
        segments.clear();
        account(-bytes);
    }

    private void account(long more) {
        bytes += more;
        usage.add(more);
    }

    private static Stored copyOf(Stored kept) {
        byte[] value = kept.value();
        return new Stored(kept.key().clone(), value == null ? null : value.clone(), kept.timestamp());
    }
}
