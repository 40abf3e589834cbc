package dev.millrace.streams.status;

import dev.millrace.streams.processor.TaskId;
import java.time.Duration;
import java.util.List;

/**
 * One processing thread.
 *
 * @param state STARTING, REBALANCING, RESTORING, RUNNING, PENDING_SHUTDOWN or DEAD
 * @param busy the share of the last second in which it was not waiting for input
 * @param sinceLastStep how long its loop has been in its current round; it grows while a step blocks
 */
public record ThreadStatus(String name, String state, double busy, Duration sinceLastStep, List<TaskId> tasks) {}
