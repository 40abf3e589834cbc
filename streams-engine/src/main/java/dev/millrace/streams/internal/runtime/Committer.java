package dev.millrace.streams.internal.runtime;

import dev.millrace.streams.internal.task.Task;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Time;

/** The order of a commit: emit, log, then offsets. Under exactly-once, one transaction holds all three. */
record Committer(Consumer<?, ?> consumer, boolean exactlyOnce, Ration ration, Time time) {
    /** Says whether there was anything to commit. */
    boolean commit(List<Task> running, Publisher publisher) {
        List<Task> tasks = running.stream().filter(Task::hasRun).toList();
        long start = time.nanoseconds();
        try {
            tasks.forEach(Task::emit);
        } finally {
            ration.emitted(time.nanoseconds() - start);
        }
        if (!publisher.hasSent() && tasks.stream().noneMatch(Task::hasChanged)) {
            tasks.forEach(Task::nothingToCommit);
            return false;
        }
        if (!exactlyOnce) {
            // No store may remember a record whose output was lost.
            publisher.flush();
        }
        tasks.forEach(task -> task.state().log());
        // The group fences a zombie when it sends offsets, so every record has to be written before then.
        publisher.flush();
        // Offsets that have not moved go too, or a transaction with only a punctuator's output would not be fenced.
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
        for (Task task : tasks) {
            offsets.putAll(task.offsetsToCommit());
            task.prepare();
        }
        Map<TopicPartition, Long> changelogEnds = publisher.commit(offsets, consumer);
        tasks.forEach(task -> task.committed(changelogEnds));
        return true;
    }
}
