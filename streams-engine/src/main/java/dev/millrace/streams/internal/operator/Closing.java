package dev.millrace.streams.internal.operator;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.internal.core.Change;
import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.internal.core.Mark;
import dev.millrace.streams.internal.core.Releaser;
import dev.millrace.streams.internal.core.Step;
import dev.millrace.streams.internal.state.TimedTable;
import dev.millrace.streams.kstream.Windowed;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * A windowed aggregation's clock, which is the highest timestamp that has reached it, and its final results. Both
 * outlive a restart, so a closed window stays closed and is emitted once.
 */
final class Closing<K, A> {
    private final Mark time;
    private final long waitMs;
    private final long sizeMs;

    private final @Nullable Finals<K, A> finals;

    /** The mark has the name and meaning that Kafka Streams gives it: the close time at the last emission. */
    private record Finals<K, A>(
            TimedTable<K, A> table, Mark closeTime, Step<Windowed<K>, Change<A>> next, Releaser releaser) {}

    /**
     * Opens the clock.
     *
     * @param waitMs for how long after its end a window accepts records
     * @param sizeMs from the time by which the store lists a window to the first close time at which it is final
     */
    Closing(
            OperatorContext<Windowed<K>, Change<A>> context,
            TableOptions options,
            TimedTable<K, A> table,
            long waitMs,
            long sizeMs) {
        this.time = Marks.time(context);
        this.waitMs = waitMs;
        this.sizeMs = sizeMs;

        this.finals = options.emitsOnClose
                ? new Finals<>(table, context.mark(requireNonNull(options.store)), context.downstream(), context)
                : null;
        if (finals != null && finals.closeTime.value >= 0) {
            // After a takeover from Kafka Streams this is all that is known of the time.
            time.value = Math.max(time.value, finals.closeTime.value + waitMs);
        }
        context.keeps(new OwnClock(time, this::holds, () -> emit(InFlight.NO_HEADERS)));
    }

    /** Moves the clock up to the timestamp, and gives the close time, which is the clock less the wait. */
    long advance(long timestamp) {
        if (timestamp > time.value) {
            time.value = timestamp;
        }
        return time.value - waitMs;
    }

    /** Emits the windows that have closed since the last call, if the table emits that way. */
    void emit(Headers headers) {
        long closeTime = time.value - waitMs;
        if (finals != null && closeTime > finals.closeTime.value && closeTime >= sizeMs) {
            long last = finals.closeTime.value;
            finals.closeTime.value = closeTime;
            Step<Windowed<K>, Change<A>> next = finals.next;
            finals.table.close(
                    Math.max(-1, last - sizeMs),
                    closeTime - sizeMs,
                    headers,
                    (key, value, timestamp, same) -> next.accept(key, new Change<>(value, null), timestamp, same),
                    finals.releaser);
        }
    }

    private boolean holds() {
        return finals != null && finals.table.hasUnclosed(Math.max(-1, finals.closeTime.value - sizeMs));
    }
}
