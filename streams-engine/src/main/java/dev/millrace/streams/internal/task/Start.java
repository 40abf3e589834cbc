package dev.millrace.streams.internal.task;

import org.apache.kafka.clients.consumer.OffsetAndMetadata;

/**
 * Where a task begins to read a partition.
 *
 * @param committed whether the group had committed this offset; otherwise the reset policy chose it
 */
public record Start(OffsetAndMetadata offset, boolean committed) {}
