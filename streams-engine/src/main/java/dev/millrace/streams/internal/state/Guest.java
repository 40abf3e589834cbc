package dev.millrace.streams.internal.state;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.KeyValue;
import dev.millrace.streams.errors.ProcessorStateException;
import dev.millrace.streams.internal.core.Nulls;
import dev.millrace.streams.processor.BatchingStateRestoreCallback;
import dev.millrace.streams.processor.CommitCallback;
import dev.millrace.streams.processor.StateRestoreCallback;
import dev.millrace.streams.processor.StateStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Runs a store that the user wrote, in a directory of its own. Such a store takes each write at once, committed or not, so
 * under exactly-once its checkpoint file exists only while it is closed, and without that file it is rebuilt.
 */
final class Guest extends Keeper {
    final TaskState task;
    final Path directory;

    /** Null unless the store holds the bytes of one of our views. */
    @Nullable
    Supplied supplied;

    private final Supplier<? extends StateStore> builder;
    private final Path checkpointFile;
    private final @Nullable Checkpoint saved;
    private final boolean hadFiles;
    private volatile StateStore store;
    private @Nullable StateRestoreCallback restorer;
    private @Nullable CommitCallback onCommit;
    private boolean open;

    /** Whether the checkpoint has been looked at, before which no other may be written. */
    private boolean attached;

    /** Takes whole records, as a built-in store does when the user's store wraps it. */
    interface RecordRestorer extends StateRestoreCallback {
        void restore(List<ConsumerRecord<byte[], byte[]>> records);
    }

    Guest(StoreSpec spec, StateStore first, Supplier<? extends StateStore> builder, TaskState task) {
        super(spec, task.host);
        this.task = task;
        this.builder = builder;
        this.store = first;
        this.directory = host.directory().resolve("stores").resolve(spec.name());
        this.checkpointFile = host.directory().resolve("checkpoints").resolve(spec.name());
        this.hadFiles = Files.exists(directory);
        try {
            this.saved = hadFiles && Files.exists(checkpointFile)
                    ? Checkpoint.decode(Files.readAllBytes(checkpointFile))
                    : null;
        } catch (IOException e) {
            throw failed("read", e);
        }
    }

    StateStore store() {
        return store;
    }

    /** Opens the store, after deleting files that nothing vouches for. */
    void open() {
        onFiles(() -> {
            if (saved == null && spec.isRestorable()) {
                forgetCheckpoint();
                Utils.delete(directory.toFile());
            }
            Files.createDirectories(directory);
        });
        open = true;
        store.init(new GuestContext(this), store);
    }

    void register(StateRestoreCallback restore, @Nullable CommitCallback commit) {
        restorer = requireNonNull(restore, "restore");
        onCommit = commit;
    }

    /** A built-in store that the user's store wraps may have taken over the changelog. */
    @Override
    boolean restores() {
        return spec.isRestorable() && (restorer != null || !task.restoresBuiltIn(storeName()));
    }

    @Override
    public boolean outlivesClose() {
        return store.persistent();
    }

    @Override
    boolean hasLocalData() {
        return saved != null && store.persistent();
    }

    @Override
    @Nullable
    Checkpoint saved() {
        return saved;
    }

    @Override
    void resume(Checkpoint found) {
        Timeline timeline = timeline();
        if (timeline != null) {
            timeline.resume(found);
        }
    }

    @Override
    void wipe() {
        close();
        onFiles(() -> {
            forgetCheckpoint();
            Utils.delete(directory.toFile());
        });
        store = builder.get();
        open();
    }

    @Override
    public long resumeFrom(Bounds bounds) {
        if (restorer == null) {
            throw new ProcessorStateException(
                    "The store \"%s\" has a changelog, but its init did not call register on the context. Add that call, or turn logging off."
                            .formatted(storeName()));
        }
        long from = super.resumeFrom(bounds);
        attached = true;
        return from;
    }

    @Override
    void apply(List<ConsumerRecord<byte[], byte[]>> records) {
        StateRestoreCallback callback = requireNonNull(restorer);
        if (records.isEmpty()) {
            return;
        } else if (callback instanceof RecordRestorer builtIn) {
            builtIn.restore(records.stream()
                    .map(record -> Standalone.recordOf(record.key(), restorable(record), record.timestamp()))
                    .toList());
        } else if (callback instanceof BatchingStateRestoreCallback batching) {
            batching.restoreAll(records.stream()
                    .map(record -> new KeyValue<>(record.key(), Nulls.allow(restorable(record))))
                    .toList());
        } else {
            records.forEach(record -> callback.restore(record.key(), restorable(record)));
        }
    }

    /** From here on the store takes writes that may be aborted. */
    @Override
    void start(Map<TopicPartition, Long> committedInput) {
        super.start(committedInput);
        if (host.config().exactlyOnce()) {
            onFiles(this::forgetCheckpoint);
        }
    }

    /** A store with no changelog has to be durable before its input counts as done. */
    @Override
    void prepare(Map<TopicPartition, Long> input) {
        super.prepare(input);
        if (!spec.isRestorable()) {
            commit();
        }
    }

    @Override
    void committed(Map<TopicPartition, Long> changelogEnds) {
        super.committed(changelogEnds);
        commit();
    }

    /** Notes where the store stands, unless it may yet take writes that are aborted. Nothing may be uncommitted. */
    void checkpoint(boolean closing) {
        boolean vouches = attached
                && store.persistent()
                && (closing || !isRunning() || !host.config().exactlyOnce());
        commit();
        if (closing) {
            close();
        }
        if (vouches) {
            onFiles(() -> {
                Path fresh = Files.createDirectories(requireNonNull(checkpointFile.getParent()))
                        .resolve(storeName() + "~");
                Utils.atomicMoveWithFallback(Files.write(fresh, note(true, timeline(), 0)), checkpointFile, true);
            });
        }
    }

    /** Closes a store that may hold writes which are about to be replayed, so that it is rebuilt first. */
    void abandon() {
        try {
            if (open && isRunning()) {
                onFiles(this::forgetCheckpoint);
            }
        } finally {
            close();
        }
    }

    private void close() {
        if (open) {
            open = false;
            store.close();
        }
    }

    private byte @Nullable [] restorable(ConsumerRecord<byte[], byte[]> record) {
        return supplied == null ? record.value() : supplied.restorable(record);
    }

    private @Nullable Timeline timeline() {
        return supplied == null ? null : supplied.timeline;
    }

    private void commit() {
        store.commit(attached && offset > 0 ? Map.of(partition, offset - 1) : Map.of());
        if (onCommit != null) {
            onFiles(onCommit);
        }
    }

    private void forgetCheckpoint() throws IOException {
        if (Files.deleteIfExists(checkpointFile)) {
            Utils.flushDir(checkpointFile.getParent());
        }
    }

    private void onFiles(CommitCallback work) {
        try {
            work.onCommit();
        } catch (IOException e) {
            throw failed("write", e);
        }
    }

    private ProcessorStateException failed(String verb, IOException cause) {
        return new ProcessorStateException(
                "Cannot %s the files of the store \"%s\" in %s: %s. Check the disk's space and rights."
                        .formatted(verb, storeName(), host.directory(), cause.getMessage()),
                cause);
    }
}
