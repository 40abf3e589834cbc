package dev.millrace.streams.processor.api;

import dev.millrace.streams.StreamsMetrics;
import dev.millrace.streams.processor.Cancellable;
import dev.millrace.streams.processor.PunctuationType;
import dev.millrace.streams.processor.Punctuator;
import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.processor.TaskId;
import java.io.File;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.serialization.Serde;

/** What a task offers to a processor. Only the task's thread may use it. */
public interface ProcessingContext {
    /** The application's id. */
    String applicationId();

    /** The task's id. */
    TaskId taskId();

    /** Where the record in hand was read; empty while the processor starts or closes. */
    Optional<RecordMetadata> recordMetadata();

    /** The default serde for keys. */
    Serde<?> keySerde();

    /** The default serde for values. */
    Serde<?> valueSerde();

    /** The directory for the task's files. */
    File stateDir();

    /** The application's metrics. */
    StreamsMetrics metrics();

    /** A store that is connected to this processor. */
    @SuppressWarnings("TypeParameterUnusedInFormals") // The signature is Kafka Streams'.
    <S extends StateStore> S getStateStore(String name);

    /** Calls back once an interval. By stream time it is first due at once; by the wall clock, after one interval. */
    Cancellable schedule(Duration interval, PunctuationType type, Punctuator callback);

    /** Calls back at the start and at whole intervals after it. */
    Cancellable schedule(Instant startTime, Duration interval, PunctuationType type, Punctuator callback);

    /** Asks for a commit soon. */
    void commit();

    /** All of the application's settings. */
    Map<String, Object> appConfigs();

    /** The settings that start with the prefix, without it. */
    Map<String, Object> appConfigsWithPrefix(String prefix);

    /** The wall clock, as of the last few records. */
    long currentSystemTimeMs();

    /** The highest timestamp that the task has seen, or -1. */
    long currentStreamTimeMs();
}
