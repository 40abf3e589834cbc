package dev.millrace.streams.internal.group;

import dev.millrace.streams.processor.TaskId;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;

/**
 * What a round has given one worker.
 *
 * @param standbys the tasks whose changelogs it is to follow, warm-ups included
 * @param warmUps those that it gets once it has caught up and asked
 */
public record Duties(Map<TaskId, Set<TopicPartition>> active, Set<TaskId> standbys, Set<TaskId> warmUps) {
    public static final Duties NONE = new Duties(Map.of(), Set.of(), Set.of());
}
