package dev.millrace.streams.processor.api;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.StreamsMetrics;
import dev.millrace.streams.internal.core.Nulls;
import dev.millrace.streams.internal.task.UserSensors;
import dev.millrace.streams.processor.Cancellable;
import dev.millrace.streams.processor.PunctuationType;
import dev.millrace.streams.processor.Punctuator;
import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.processor.StateStoreContext;
import dev.millrace.streams.processor.TaskId;
import java.io.File;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;

/**
 * A context for testing one processor alone. It notes what the processor forwards and schedules, and acts on none of it.
 *
 * <pre>{@code
 * MockProcessorContext<String, Long> context = new MockProcessorContext<>();
 * processor.init(context);
 * processor.process(new Record<>("anvil", "x", 0));
 * Long count = context.forwarded().get(0).record().value();
 * }</pre>
 */
public class MockProcessorContext<KForward extends @Nullable Object, VForward extends @Nullable Object>
        implements ProcessorContext<KForward, VForward> {
    private final StreamsConfig config;
    private final String applicationId;
    private final TaskId taskId;
    private final @Nullable File stateDir;
    private final StreamsMetrics metrics = new UserSensors(new Metrics());
    private final Map<String, StateStore> stores = new HashMap<>();
    private final List<CapturedPunctuator> punctuators = new ArrayList<>();
    private final List<CapturedForward<? extends KForward, ? extends VForward>> forwards = new ArrayList<>();
    private @Nullable RecordMetadata metadata;
    private @Nullable Long systemTimeMs;
    private @Nullable Long streamTimeMs;
    private boolean committed;

    private record Position(String topic, int partition, long offset) implements RecordMetadata {}

    /** A punctuator that was scheduled. The test decides when it runs. */
    public static final class CapturedPunctuator {
        private final @Nullable Instant startTime;
        private final Duration interval;
        private final PunctuationType type;
        private final Punctuator punctuator;
        private boolean cancelled;

        private CapturedPunctuator(
                @Nullable Instant startTime, Duration interval, PunctuationType type, Punctuator punctuator) {
            this.startTime = startTime;
            this.interval = interval;
            this.type = type;
            this.punctuator = punctuator;
        }

        /** When it is first due, or null if that was not given. */
        public @Nullable Instant getStartTime() {
            return startTime;
        }

        /** How often it is due. */
        public Duration getInterval() {
            return interval;
        }

        /** The clock that it follows. */
        public PunctuationType getType() {
            return type;
        }

        /** The callback. */
        public Punctuator getPunctuator() {
            return punctuator;
        }

        /** Marks it as cancelled. */
        public void cancel() {
            cancelled = true;
        }

        /** Whether the processor or the test has cancelled it. */
        public boolean cancelled() {
            return cancelled;
        }
    }

    /** A record that was forwarded. */
    public static final class CapturedForward<K extends @Nullable Object, V extends @Nullable Object> {
        private final Record<K, V> record;
        private final Optional<String> childName;

        /** To every child. */
        public CapturedForward(Record<K, V> record) {
            this(record, Optional.empty());
        }

        /** To the named child, or to every child if there is no name. */
        public CapturedForward(Record<K, V> record, Optional<String> childName) {
            this.record = requireNonNull(record, "record");
            this.childName = requireNonNull(childName, "childName");
        }

        /** The child that it went to; empty if it went to all. */
        public Optional<String> childName() {
            return childName;
        }

        /** The record. */
        public Record<K, V> record() {
            return record;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof CapturedForward<?, ?> that
                    && record.equals(that.record)
                    && childName.equals(that.childName);
        }

        @Override
        public int hashCode() {
            return Objects.hash(record, childName);
        }

        @Override
        public String toString() {
            return "CapturedForward{record=%s, childName=%s}".formatted(record, childName);
        }
    }

    /** With default settings, as task 0_0, and with no directory. */
    public MockProcessorContext() {
        this(new Properties());
    }

    /** With these settings, which need no application id and no servers. */
    public MockProcessorContext(Properties config) {
        this(config, new TaskId(0, 0), null);
    }

    /** With these settings, as this task, and with a directory for its files. */
    public MockProcessorContext(Properties config, TaskId taskId, @Nullable File stateDir) {
        Map<Object, Object> settings = new HashMap<>(config);
        settings.putIfAbsent(StreamsConfig.APPLICATION_ID_CONFIG, "mock-context");
        settings.putIfAbsent(StreamsConfig.BOOTSTRAP_SERVERS_CONFIG, "unused:0");
        this.config = new StreamsConfig(settings);
        this.applicationId = config.containsKey(StreamsConfig.APPLICATION_ID_CONFIG) ? this.config.applicationId() : "";
        this.taskId = taskId;
        this.stateDir = stateDir;
    }

    /** Sets what {@link #recordMetadata} gives. */
    public void setRecordMetadata(String topic, int partition, long offset) {
        metadata = new Position(topic, partition, offset);
    }

    /** Sets what {@link #currentSystemTimeMs} gives. */
    public void setCurrentSystemTimeMs(long currentSystemTimeMs) {
        systemTimeMs = currentSystemTimeMs;
    }

    /** Sets what {@link #currentStreamTimeMs} gives. */
    public void setCurrentStreamTimeMs(long currentStreamTimeMs) {
        streamTimeMs = currentStreamTimeMs;
    }

    /** Lets the processor find a store, which was opened with {@link #getStateStoreContext}. */
    public <S extends StateStore> void addStateStore(S stateStore) {
        stores.put(stateStore.name(), stateStore);
    }

    /** The context with which to open a store. A store that registers with it is added. */
    public StateStoreContext getStateStoreContext() {
        return new MockStoreContext(this);
    }

    /** What was scheduled, in order. */
    public List<CapturedPunctuator> scheduledPunctuators() {
        return new ArrayList<>(punctuators);
    }

    /** What was forwarded, in order. */
    public List<CapturedForward<? extends KForward, ? extends VForward>> forwarded() {
        return new ArrayList<>(forwards);
    }

    /** What was forwarded to this child or to all, in order. */
    public List<CapturedForward<? extends KForward, ? extends VForward>> forwarded(String childName) {
        List<CapturedForward<? extends KForward, ? extends VForward>> seen = forwarded();
        seen.removeIf(forward -> !forward.childName().orElse(childName).equals(childName));
        return seen;
    }

    /** Forgets what was forwarded. */
    public void resetForwards() {
        forwards.clear();
    }

    /** Whether a commit was asked for. */
    public boolean committed() {
        return committed;
    }

    /** Forgets that a commit was asked for. */
    public void resetCommit() {
        committed = false;
    }

    @Override
    public String applicationId() {
        return applicationId;
    }

    @Override
    public TaskId taskId() {
        return taskId;
    }

    @Override
    public Optional<RecordMetadata> recordMetadata() {
        return Optional.ofNullable(metadata);
    }

    @Override
    public Serde<?> keySerde() {
        return config.defaultKeySerde();
    }

    @Override
    public Serde<?> valueSerde() {
        return config.defaultValueSerde();
    }

    @Override
    public File stateDir() {
        return requireNonNull(stateDir, "This context has no directory. Pass one to its constructor.");
    }

    @Override
    public StreamsMetrics metrics() {
        return metrics;
    }

    @Override
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // The signature is Kafka Streams'.
    public <S extends StateStore> S getStateStore(String name) {
        return (S) Nulls.allow(stores.get(name));
    }

    @Override
    public Cancellable schedule(Duration interval, PunctuationType type, Punctuator callback) {
        return capture(new CapturedPunctuator(null, interval, type, callback));
    }

    @Override
    public Cancellable schedule(Instant startTime, Duration interval, PunctuationType type, Punctuator callback) {
        return capture(new CapturedPunctuator(startTime, interval, type, callback));
    }

    @Override
    public <K extends KForward, V extends VForward> void forward(Record<K, V> record) {
        forward(record, null);
    }

    @Override
    public <K extends KForward, V extends VForward> void forward(Record<K, V> record, @Nullable String childName) {
        forwards.add(new CapturedForward<>(record, Optional.ofNullable(childName)));
    }

    @Override
    public void commit() {
        committed = true;
    }

    @Override
    public Map<String, Object> appConfigs() {
        Map<String, Object> all = new HashMap<>(config.originals());
        all.putAll(config.values());
        return all;
    }

    @Override
    public Map<String, Object> appConfigsWithPrefix(String prefix) {
        return config.originalsWithPrefix(prefix);
    }

    @Override
    public long currentSystemTimeMs() {
        return given(systemTimeMs, "setCurrentSystemTimeMs");
    }

    @Override
    public long currentStreamTimeMs() {
        return given(streamTimeMs, "setCurrentStreamTimeMs");
    }

    /** Null if it has none, and a store then stays in memory. */
    @Nullable
    File directory() {
        return stateDir;
    }

    private Cancellable capture(CapturedPunctuator punctuator) {
        punctuators.add(punctuator);
        return punctuator::cancel;
    }

    private static long given(@Nullable Long timeMs, String setter) {
        if (timeMs == null) {
            throw new IllegalStateException("This context has no clock of its own. Call " + setter + " first.");
        }
        return timeMs;
    }
}
