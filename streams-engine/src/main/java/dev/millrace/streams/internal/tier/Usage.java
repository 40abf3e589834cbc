package dev.millrace.streams.internal.tier;

import dev.millrace.streams.internal.core.Durations;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Counts heap bytes, for one task and through its parent for the worker. Any thread may add to it. */
public final class Usage {
    private final @Nullable Usage parent;
    private final AtomicLong bytes = new AtomicLong();
    private long limit = Long.MAX_VALUE;

    public Usage(@Nullable Usage parent) {
        this.parent = parent;
    }

    public long bytes() {
        return bytes.get();
    }

    /** Sets the limit so far above what is used now. */
    public void allow(long more) {
        limit = Durations.sum(bytes(), more);
    }

    public boolean isOverLimit() {
        return bytes.get() > limit;
    }

    public void add(long delta) {
        bytes.addAndGet(delta);
        if (parent != null) {
            parent.add(delta);
        }
    }
}
