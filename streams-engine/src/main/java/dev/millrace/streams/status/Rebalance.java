package dev.millrace.streams.status;

import dev.millrace.streams.processor.TaskId;
import java.time.Instant;
import java.util.List;

/** One round of the consumer group, as one thread went through it. */
public record Rebalance(Instant at, String thread, String cause, long millis, List<TaskId> gained, List<TaskId> lost) {}
