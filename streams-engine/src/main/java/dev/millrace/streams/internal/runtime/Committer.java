package dev.millrace.streams.internal.runtime;

import dev.millrace.streams.internal.task.InputQueue;
import dev.millrace.streams.internal.task.Task;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Time;

/** The order of a commit: emit, log, then offsets. Under exactly-once, one transaction holds all three. */
final class Committer {
    private final Consumer<?, ?> consumer;
    private final boolean exactlyOnce;
    private final Ration ration;
    private final Time time;
    private final long sessionMs;

    /** When the last commit that the group accepted was sent. */
    private long memberAtMs;

    Committer(Consumer<?, ?> consumer, boolean exactlyOnce, Ration ration, Time time, long sessionMs) {
        this.consumer = consumer;
        this.exactlyOnce = exactlyOnce;
        this.ration = ration;
        this.time = time;
        this.sessionMs = sessionMs;
    }

    /** Says whether there was anything to commit. */
    boolean commit(List<Task> running, Publisher publisher) {
        List<Task> tasks = running.stream().filter(Task::hasRun).toList();
        long start = time.nanoseconds();
        try {
            // The wait for calls under way does not grow with the ration, and so must not lower it.
            tasks.forEach(task -> ration.take(task.level()));
            start = time.nanoseconds();
            tasks.forEach(Task::emit);
        } finally {
            ration.emitted(
                    time.nanoseconds() - start,
                    tasks.stream().mapToLong(Task::callNanos).max().orElse(0));
        }
        if (!publisher.hasSent() && tasks.stream().noneMatch(Task::hasChanged)) {
            tasks.forEach(Task::nothingToCommit);
            return false;
        }
        if (!exactlyOnce) {
            // No store may remember a record whose output was lost.
            publisher.flush();
            proveMembership(tasks);
        }
        // The tasks share each wait for acknowledgements.
        List<Task> logging = new ArrayList<>(tasks);
        while (!logging.isEmpty()) {
            logging.removeIf(task -> !task.state().logNext());
            if (!exactlyOnce) {
                publisher.flush();
            }
        }
        // The group fences a zombie when it sends offsets, so every record has to be written before then.
        publisher.flush();

        // Offsets that have not moved go too, or a transaction with only a punctuator's output would not be fenced.
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
        for (Task task : tasks) {
            offsets.putAll(task.offsetsToCommit());
            task.prepare();
        }
        long sentMs = time.milliseconds();
        Map<TopicPartition, Long> changelogEnds = publisher.commit(offsets, consumer);
        memberAtMs = sentMs;
        long confirmedMs = time.milliseconds();
        for (Task task : tasks) {
            task.setTime(confirmedMs);
            task.committed(changelogEnds);
        }
        return true;
    }

    /**
     * Without transactions nothing fences a changelog, and a zombie's old values would hide the new owner's. So a worker
     * that may have been dropped first commits the offsets that the group has anyway, which only a member can.
     */
    private void proveMembership(List<Task> tasks) {
        if (time.milliseconds() - memberAtMs < sessionMs / 2) {
            return;
        }
        Set<TopicPartition> inputs = tasks.stream()
                .filter(task -> task.state().hasUncommittedWrites())
                .flatMap(task -> task.inputs().stream().map(InputQueue::partition))
                .collect(Collectors.toSet());
        Map<TopicPartition, OffsetAndMetadata> committed =
                new HashMap<>(consumer.committed(inputs, Publisher.OFFSET_COMMIT_TIMEOUT));
        committed.values().removeIf(Objects::isNull);
        if (!committed.isEmpty()) {
            consumer.commitSync(committed, Publisher.OFFSET_COMMIT_TIMEOUT);
        }
    }
}
