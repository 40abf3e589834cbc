package dev.millrace.streams.processor;

import dev.millrace.streams.StreamsMetrics;
import java.io.File;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;

/** The context of a table's value transformer: its task, and the record in hand. */
public interface ProcessorContext {
    /** The application's id. */
    String applicationId();

    /** The task's id. */
    TaskId taskId();

    /** The default serde for keys. */
    Serde<?> keySerde();

    /** The default serde for values. */
    Serde<?> valueSerde();

    /** The directory for the task's files. */
    File stateDir();

    /** The application's metrics. */
    StreamsMetrics metrics();

    /** Registers a store. Only a store that is opening may do that, so a transformer's call is refused. */
    void register(StateStore store, StateRestoreCallback restore);

    /** A store that is connected to this step. */
    @SuppressWarnings("TypeParameterUnusedInFormals") // The signature is Kafka Streams'.
    <S extends StateStore> S getStateStore(String name);

    /** Calls back once an interval. */
    Cancellable schedule(Duration interval, PunctuationType type, Punctuator callback);

    /** Calls back at the start and at whole intervals after it. */
    Cancellable schedule(Instant startTime, Duration interval, PunctuationType type, Punctuator callback);

    /** Forwards a record. A value transformer returns its result instead, so its call is refused. */
    <K, V> void forward(K key, V value);

    /** As {@link #forward(Object, Object)}, to a chosen child. */
    <K, V> void forward(K key, V value, To to);

    /** Asks for a commit soon. */
    void commit();

    /** The topic of the record in hand, or null. */
    @Nullable
    String topic();

    /** Its partition, or -1. */
    int partition();

    /** Its offset, or -1. */
    long offset();

    /** Its headers. */
    Headers headers();

    /** Its timestamp. */
    long timestamp();

    /** All of the application's settings. */
    Map<String, Object> appConfigs();

    /** The settings that start with the prefix, without it. */
    Map<String, Object> appConfigsWithPrefix(String prefix);

    /** The wall clock, as of the last few records. */
    long currentSystemTimeMs();

    /** The highest timestamp that the task has seen, or -1. */
    long currentStreamTimeMs();
}
