package dev.millrace.streams.kstream;

import dev.millrace.streams.internal.core.Durations;
import dev.millrace.streams.internal.core.Suppression;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How {@link KTable#suppress} holds updates back. Its time is that of the records, never the wall clock. */
public interface Suppressed<K extends @Nullable Object> extends NamedOperation<Suppressed<K>> {
    /**
     * The limits of the buffer, which is in memory, and what happens when it reaches them.
     *
     * @param <BC> this kind of buffer
     */
    interface BufferConfig<BC extends BufferConfig<BC>> {
        /** A buffer for so many keys, which emits its oldest early when there are more. */
        static EagerBufferConfig maxRecords(long recordLimit) {
            return unbounded().emitEarlyWhenFull().withMaxRecords(recordLimit);
        }

        /** A buffer of so many bytes, which emits its oldest keys early when there are more. */
        static EagerBufferConfig maxBytes(long byteLimit) {
            return unbounded().emitEarlyWhenFull().withMaxBytes(byteLimit);
        }

        /** A buffer with no limit but the heap. */
        static StrictBufferConfig unbounded() {
            return Suppression.UNBOUNDED;
        }

        /** Sets the most keys. */
        BC withMaxRecords(long recordLimit);

        /** Sets the most bytes. */
        BC withMaxBytes(long byteLimit);

        /** Lifts both limits. */
        StrictBufferConfig withNoBound();

        /** Fails the application when a limit is passed, so that nothing is ever emitted early. */
        StrictBufferConfig shutDownWhenFull();

        /** Emits the oldest keys early when a limit is passed. */
        EagerBufferConfig emitEarlyWhenFull();

        /** Keeps no changelog, so the buffer is lost when its task stops. */
        BC withLoggingDisabled();

        /** Keeps a changelog, as by default, and creates it with these topic settings. */
        BC withLoggingEnabled(Map<String, String> config);
    }

    /** A buffer that never emits early. */
    interface StrictBufferConfig extends BufferConfig<StrictBufferConfig> {}

    /** A buffer that emits early when it is full. */
    interface EagerBufferConfig extends BufferConfig<EagerBufferConfig> {}

    /** Emits one result for each window, once it accepts no more records. Deleted windows give none. */
    static Suppressed<Windowed<?>> untilWindowCloses(StrictBufferConfig bufferConfig) {
        return new Suppression<>(null, null, Suppression.limitsOf(bufferConfig));
    }

    /** Emits a key's latest update so long after its first. Later updates do not lengthen the wait. */
    static <K extends @Nullable Object> Suppressed<K> untilTimeLimit(
            Duration timeToWaitForMoreEvents, BufferConfig<?> bufferConfig) {
        return new Suppression<>(
                null,
                Durations.millis(timeToWaitForMoreEvents, "The time limit", 0),
                Suppression.limitsOf(bufferConfig));
    }

    /** Names the node, and its store {@code <name>-store}. */
    @Override
    Suppressed<K> withName(String name);
}
