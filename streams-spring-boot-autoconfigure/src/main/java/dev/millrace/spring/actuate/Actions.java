package dev.millrace.spring.actuate;

import dev.millrace.streams.KafkaStreams;
import dev.millrace.streams.processor.TaskId;
import dev.millrace.streams.status.TaskStatus;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.util.Assert;

/** What an operator may do to a running engine. Each is logged. */
record Actions(KafkaStreams streams) {
    private static final Logger LOG = LoggerFactory.getLogger(StreamsEndpoint.class);
    private static final int MAX_THREADS = 256;

    /** Throws an {@link IllegalArgumentException} or an {@link IllegalStateException} that says what is wrong. */
    void take(String action, @Nullable Integer count, @Nullable String task) {
        Assert.state(streams.state().isRunningOrRebalancing(), () -> "The topology is " + streams.state() + ".");
        switch (action) {
            case "pause" -> streams.pause();
            case "resume" -> streams.resume();
            case "threads" -> setThreads(count);
            case "retry" -> streams.retry(held(task, failure -> true));
            case "dead-letter" -> streams.deadLetter(held(task, failure -> failure.topic() != null));
            default ->
                throw new IllegalArgumentException("The action must be pause, resume, threads, retry or dead-letter.");
        }
        LOG.info(
                "The endpoint took the action {} on {}",
                action,
                streams.status().applicationId());
    }

    private void setThreads(@Nullable Integer count) {
        if (count == null || count < 1 || count > MAX_THREADS) {
            throw new IllegalArgumentException("The action threads needs a count from 1 to " + MAX_THREADS + ".");
        }
        synchronized (Actions.class) {
            int present = streams.metadataForLocalThreads().size();
            for (int i = 0; i < Math.abs(count - present); i++) {
                Optional<String> changed = count > present ? streams.addStreamThread() : streams.removeStreamThread();
                Assert.state(changed.isPresent(), "The topology has stopped.");
            }
        }
    }

    private TaskId held(@Nullable String task, Predicate<TaskStatus.Failure> fits) {
        List<TaskId> held = streams.status().tasks().stream()
                .filter(status ->
                        Optional.ofNullable(status.failure()).filter(fits).isPresent())
                .map(TaskStatus::id)
                .toList();
        return held.stream()
                .filter(id -> id.toString().equals(task))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "Give as task one that a record holds on this instance: " + held + "."));
    }
}
