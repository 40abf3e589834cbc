package dev.millrace.streams.internal.state;

import dev.millrace.streams.query.Position;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** How far a store has come in its task's inputs. The task's thread moves it after each write, and any thread reads it. */
final class Progress {
    private final Map<TopicPartition, AtomicLong> offsets = new ConcurrentHashMap<>();
    private @Nullable TopicPartition source;
    private AtomicLong offset = new AtomicLong();
    private volatile Position committed = Position.emptyPosition();

    @SuppressWarnings("ReferenceEquality") // A task has one object for each input, so this spares an equals a write.
    void reach(@Nullable TopicPartition input, long reached) {
        if (input == null) {
            return;
        }
        if (input != source) {
            source = input;
            offset = offsets.computeIfAbsent(input, key -> new AtomicLong(reached));
        }
        if (reached > offset.getPlain()) {
            offset.setRelease(reached);
        }
    }

    void committed() {
        committed = position(false);
    }

    Position position(boolean asOfCommit) {
        if (asOfCommit) {
            return committed.copy();
        }
        Position position = Position.emptyPosition();
        offsets.forEach((input, reached) -> position.withComponent(input.topic(), input.partition(), reached.get()));
        return position;
    }
}
