package dev.millrace.streams.internal.state;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.StreamsMetrics;
import dev.millrace.streams.errors.ProcessorStateException;
import dev.millrace.streams.internal.core.Codec;
import dev.millrace.streams.internal.core.DropReason;
import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.internal.core.Mark;
import dev.millrace.streams.internal.core.Origin;
import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.processor.StateStoreContext;
import dev.millrace.streams.processor.TaskId;
import java.io.File;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;

/**
 * Opens a built-in store through {@code init}, as a test with a mock context does, or a user's store that wraps one. A
 * wrapped store with a changelog joins its task. Any other is a task's state in miniature, which its owner commits.
 */
final class Standalone implements StateHost, Guest.RecordRestorer {
    private final StateStoreContext context;
    private final StreamsConfig config;
    private final InFlight inFlight;
    private final Path directory;

    /** Null where the store has joined its task. */
    private @Nullable TaskState state;

    Standalone(View<?> view, StateStoreContext context, StateStore root) {
        Guest guest = context instanceof GuestContext given ? given.guest() : null;
        StoreDefinition<?> definition = view.definition;
        this.context = context;
        this.config = guest != null ? guest.host.config() : configOf(context);
        this.inFlight = guest != null ? guest.host.inFlight() : new InFlight();
        File parent = context.stateDir();
        this.directory = (parent == null ? Path.of("") : parent.toPath()).resolve(definition.name());
        StoreSpec spec = StoreSpec.of(definition, codec(definition, true), codec(definition, false), config);
        if (guest != null && spec.logged() && spec.name().equals(guest.storeName())) {
            guest.task.add(spec.withChangelogOf(guest.spec), view, true);
            return;
        }
        if (guest != null && spec.logged()) {
            throw new ProcessorStateException(
                    "The store \"%s\" wraps the store \"%s\", whose changelog nobody would create. Give both one name, or turn the inner one's logging off."
                            .formatted(guest.storeName(), spec.name()));
        }
        if (guest != null && definition.timeToLiveMs() > 0) {
            throw new ProcessorStateException(
                    "The store \"%s\" wraps the store \"%s\", which has a time to live but no changelog, so no task would expire its keys. Give both one name, and turn logging on."
                            .formatted(guest.storeName(), spec.name()));
        }
        WorkerState worker = guest != null ? guest.task.worker : WorkerState.apart(config);
        state = worker.open(this, own -> own.add(spec.unlogged(), view, parent != null));
        try {
            state.start(Map.of());
            context.register(root, this);
        } catch (RuntimeException e) {
            state.abandon();
            throw e;
        }
    }

    static ConsumerRecord<byte[], byte[]> recordOf(byte[] key, byte @Nullable [] value, long timestamp) {
        return new ConsumerRecord<>(
                "",
                0,
                0,
                timestamp,
                TimestampType.CREATE_TIME,
                -1,
                -1,
                key,
                value,
                InFlight.NO_HEADERS,
                Optional.empty());
    }

    void commit() {
        if (state != null) {
            state.log();
            state.prepare(Map.of());
            state.committed(Map.of());
            state.saveRestored();
        }
    }

    void close() {
        TaskState open = state;
        if (open != null) {
            try {
                commit();
            } finally {
                state = null;
                open.abandon();
            }
        }
    }

    @Override
    public void restore(List<ConsumerRecord<byte[], byte[]>> records) {
        requireNonNull(state).onlyRestorer().restore(records, 0);
    }

    @Override
    public void restore(byte[] key, byte @Nullable [] value) {
        restore(List.of(recordOf(key, value, 0)));
    }

    @Override
    public TaskId taskId() {
        return requireNonNullElse(context.taskId(), new TaskId(0, 0));
    }

    @Override
    public StreamsConfig config() {
        return config;
    }

    @Override
    public StreamsMetrics metrics() {
        return context.metrics();
    }

    @Override
    public Path directory() {
        return directory;
    }

    @Override
    public InFlight inFlight() {
        return inFlight;
    }

    @Override
    public long nowMs() {
        return System.currentTimeMillis();
    }

    @Override
    public void dropped(DropReason reason) {
        // Only a task counts drops.
    }

    /** No broker can abort its commits, so they need no numbers. */
    @Override
    public Mark mark(String name) {
        return new Mark();
    }

    @Override
    public void awaitSends() {
        // It sends nothing.
    }

    @Override
    public void log(TopicPartition changelog, byte[] key, byte @Nullable [] value, long timestamp, Headers headers) {
        throw new IllegalStateException("A store outside a task has no changelog.");
    }

    @SuppressWarnings("unchecked")
    private Codec<Object> codec(StoreDefinition<?> definition, boolean isKey) {
        Serde<?> serde = isKey ? definition.keySerde() : definition.valueSerde();
        if (serde == null) {
            serde = isKey ? context.keySerde() : context.valueSerde();
        }
        return Codec.of(
                (Serde<Object>) serde,
                new Codec.Usage(
                        "store \"" + definition.name() + "\"",
                        isKey,
                        Origin.ofCaller(),
                        "Give its builder the right serde."));
    }

    /** Only what stores read, since a mock's settings need not be complete. */
    private static StreamsConfig configOf(StateStoreContext context) {
        Map<String, Object> settings = new HashMap<>(context.appConfigs());
        settings.keySet()
                .retainAll(Set.of(
                        StreamsConfig.APPLICATION_ID_CONFIG,
                        StreamsConfig.STATE_HEAP_MAX_BYTES_CONFIG,
                        StreamsConfig.STATE_NATIVE_MAX_BYTES_CONFIG,
                        StreamsConfig.ROCKSDB_CONFIG_SETTER_CLASS_CONFIG));
        settings.values().removeIf(value -> value == null || "".equals(value));
        settings.putIfAbsent(StreamsConfig.APPLICATION_ID_CONFIG, "standalone");
        settings.put(StreamsConfig.BOOTSTRAP_SERVERS_CONFIG, "unused:0");
        return new StreamsConfig(settings);
    }
}
