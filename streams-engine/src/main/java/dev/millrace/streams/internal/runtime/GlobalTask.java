package dev.millrace.streams.internal.runtime;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.errors.ProcessorStateException;
import dev.millrace.streams.internal.cluster.Layout;
import dev.millrace.streams.internal.plan.Subtopology;
import dev.millrace.streams.internal.state.Changelog;
import dev.millrace.streams.internal.state.WorkerState;
import dev.millrace.streams.internal.task.Hold;
import dev.millrace.streams.internal.task.InputQueue;
import dev.millrace.streams.internal.task.Start;
import dev.millrace.streams.internal.task.Surroundings;
import dev.millrace.streams.internal.task.Task;
import dev.millrace.streams.processor.TaskId;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The task that fills one global store from all partitions of its topic. A persistent store is committed like one with
 * logging off, with a {@link Bookmark} for its offsets, so a restart reads on from there. Whatever does not fit is rebuilt.
 */
final class GlobalTask {
    private static final Logger LOG = LoggerFactory.getLogger(GlobalTask.class);
    private static final int TURN = 2_000;
    private static final long COMMIT_MS = 1_000;

    /** A quiet topic's bookmark is renewed this often, so that it does not seem too old to trust. */
    private static final long RENEW_MS = 60_000;

    final Task task;
    final Map<TopicPartition, Start> starts;
    private final String topic;
    private final Path directory;
    private final List<Changelog.Bounds> bounds;
    private final boolean durable;

    /** Whether the disk is kept in step. A first load is not worth that until it is complete. */
    private boolean saving;

    private long savedMs;
    private long caughtUpMs;

    private GlobalTask(
            Subtopology part,
            List<Changelog.Bounds> bounds,
            @Nullable Bookmark bookmark,
            Surroundings surroundings,
            Shared shared) {

        long now = shared.time().milliseconds();
        this.topic = topicOf(part);
        this.bounds = new ArrayList<>(bounds);
        this.directory = shared.directory().ofGlobal(storeOf(part));
        if (bookmark == null) {
            StateDirectory.emptied(directory);
        }
        this.saving = bookmark != null;
        this.caughtUpMs = bookmark == null ? now : bookmark.caughtUpMs();
        this.starts = new LinkedHashMap<>();
        for (int partition = 0; partition < bounds.size(); partition++) {
            OffsetAndMetadata offset = bookmark == null
                    ? new OffsetAndMetadata(bounds.get(partition).start())
                    : bookmark.offsets().get(partition);
            starts.put(new TopicPartition(topic, partition), new Start(offset, saving));
        }
        this.task = new Task(new TaskId(part.id(), 0), part, directory, surroundings, now);
        if (shared.config().getString(StreamsConfig.ERRORS_POLICY_CONFIG).equals(StreamsConfig.ERRORS_DEAD_LETTER)) {
            // Nobody could skip a record that it was held at, so under the other policies a failure stops the instance.
            task.keep(new Hold(true, failure -> LOG.error("A global store failed", Redaction.forLog(failure))));
        }
        try {
            task.start(starts);
        } catch (RuntimeException e) {
            task.abandon();
            throw e;
        }
        this.durable = task.state().isWhole();
    }

    static String storeOf(Subtopology part) {
        return part.stores().get(0).name();
    }

    static String topicOf(Subtopology part) {
        return part.sources().get(0).topics().iterator().next();
    }

    /** The bounds are by partition. */
    static GlobalTask open(Subtopology part, List<Changelog.Bounds> bounds, Surroundings surroundings, Shared shared) {
        Bookmark bookmark = Bookmark.read(shared.directory().ofGlobal(storeOf(part)));
        if (bookmark != null) {
            try {
                GlobalTask resumed = bookmark.leadsTo(bounds, shared.time().milliseconds())
                        ? new GlobalTask(part, bounds, bookmark, surroundings, shared)
                        : null;
                if (resumed != null && resumed.durable) {
                    return resumed;
                } else if (resumed != null) {
                    resumed.task.abandon();
                }
            } catch (ProcessorStateException unusable) {
                LOG.debug("The global store cannot be opened", unusable);
            }
            LOG.warn(
                    "The local copy of \"{}\" is damaged or out of date, so it is read again from the start.",
                    topicOf(part));
        }
        return new GlobalTask(part, bounds, null, surroundings, shared);
    }

    /** Takes on the partitions that the topic has gained, and gives them. */
    Map<TopicPartition, Start> grow(Layout layout) {
        Map<TopicPartition, Start> added = new LinkedHashMap<>();
        while (bounds.size() < layout.partitionsOf(topic)) {
            added.put(new TopicPartition(topic, bounds.size()), new Start(new OffsetAndMetadata(0), false));
            bounds.add(new Changelog.Bounds(
                    bounds.get(0).topicId(), 0, 0, bounds.get(0).tombstoneRetentionMs()));
        }
        added.forEach(task::addInput);
        starts.putAll(added);
        return added;
    }

    long endOf(InputQueue input) {
        return bounds.get(input.partition().partition()).end();
    }

    /** Whether it has read what the topic held when it opened. */
    boolean isLoaded() {
        return task.inputs().stream().allMatch(input -> input.nextOffset() >= endOf(input));
    }

    /** Processes some records, commits if that is due, and says how many there were. */
    int advance(Intake intake, WorkerState state, long nowMs) {
        task.setTime(nowMs);
        int done = task.process(TURN);
        if (task.punctuate() || done > 0) {
            task.emit();
        }
        if (task.inputs().stream().allMatch(input -> input.isEmpty() && intake.brokerLag(input) == 0)) {
            caughtUpMs = nowMs;
        }
        if (!saving) {
            commit(false);
            if (durable && isLoaded()) {
                task.state().checkpoint();
                saving = true;
                commit(true);
            }
        } else if (state.wantsCommit() || nowMs - savedMs >= (task.hasChanged() ? COMMIT_MS : RENEW_MS)) {
            savedMs = nowMs;
            commit(true);
        }
        return done;
    }

    /** Makes what was read durable. The caller then abandons the task. */
    void save() {
        if (saving) {
            task.finish();
            commit(true);
        }
    }

    /** Has the next start rebuild the store. */
    void discard() {
        Bookmark.delete(directory);
    }

    private void commit(boolean toDisk) {
        task.state().log();
        if (toDisk) {
            Map<TopicPartition, OffsetAndMetadata> offsets = task.offsetsToCommit();
            task.prepare();
            new Bookmark(
                            bounds.get(0).topicId(),
                            caughtUpMs,
                            starts.keySet().stream()
                                    .map(input -> requireNonNull(offsets.get(input)))
                                    .toList())
                    .write(directory);
        }
        task.committed(Map.of());
    }
}
