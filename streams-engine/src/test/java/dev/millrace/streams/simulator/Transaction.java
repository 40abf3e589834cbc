package dev.millrace.streams.simulator;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** It is decided at one moment, and its markers follow partition by partition. */
final class Transaction {
    enum State {
        OPEN,
        COMMITTED,
        ABORTED
    }

    final long deadlineMs;
    final List<Log.Entry> entries = new ArrayList<>();
    final Set<Log> logs = new LinkedHashSet<>();
    final Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();

    /** Null until it has offsets. */
    FakeGroup group;

    State state = State.OPEN;

    Transaction(long deadlineMs) {
        this.deadlineMs = deadlineMs;
    }

    void markOffsets() {
        if (group != null && group.pending.remove(this) && state == State.COMMITTED) {
            group.offsets.putAll(offsets);
        }
    }

    void markAll(long nowMs) {
        logs.forEach(log -> log.mark(this, nowMs));
        markOffsets();
    }
}
