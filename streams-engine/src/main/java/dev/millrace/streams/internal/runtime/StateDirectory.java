package dev.millrace.streams.internal.runtime;

import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.errors.ProcessorStateException;
import dev.millrace.streams.internal.group.MemberId;
import dev.millrace.streams.processor.TaskId;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An instance's files: {@code <state.dir>/<application.id>.millrace/<slot>/<task>}. An instance locks the lowest free
 * slot, so several can share a {@code state.dir}, and the suffix keeps us out of Kafka Streams' files. Any thread may
 * call it.
 */
final class StateDirectory implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(StateDirectory.class);
    private static final String GLOBAL = "global-";
    private static final Pattern TASK = Pattern.compile("\\d{1,4}_\\d{1,9}");

    /** Closing any channel to a file drops the process's lock on it, so a held slot must never be opened again. */
    private static final Set<Path> HELD_SLOTS = ConcurrentHashMap.newKeySet();

    /** New each time an instance starts. */
    final UUID process;

    final Leftovers leftovers = new Leftovers(this);
    private final Path slot;
    private final FileChannel lock;
    private final Supplier<UUID> newIds;
    private final Set<TaskId> openTasks = ConcurrentHashMap.newKeySet();

    private StateDirectory(Path slot, FileChannel lock, Supplier<UUID> newIds) {
        this.newIds = newIds;
        this.process = newIds.get();
        this.slot = slot;
        this.lock = lock;
    }

    static StateDirectory lock(StreamsConfig config) {
        return lock(
                Path.of(config.getString(StreamsConfig.STATE_DIR_CONFIG), config.applicationId() + ".millrace"),
                UUID::randomUUID);
    }

    static StateDirectory lock(Path root, Supplier<UUID> newIds) {
        try {
            Path real = Files.createDirectories(root).toRealPath();
            if (real.getFileSystem().supportedFileAttributeViews().contains("posix")) {
                Files.setPosixFilePermissions(real, PosixFilePermissions.fromString("rwx------"));
            }
            for (int number = 0; ; number++) {
                StateDirectory directory = tryLock(real.resolve(Integer.toString(number)), newIds);
                if (directory != null) {
                    return directory;
                }
            }
        } catch (IOException e) {
            throw new ProcessorStateException(
                    "Cannot use the state directory %s: %s. Set state.dir to a directory that this process may write."
                            .formatted(root, e),
                    e);
        }
    }

    private static @Nullable StateDirectory tryLock(Path slot, Supplier<UUID> newIds) throws IOException {
        if (!HELD_SLOTS.add(slot)) {
            return null;
        }
        StateDirectory locked = null;
        FileChannel channel = null;
        try {
            Path file = Files.createDirectories(slot).resolve("lock");
            channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            locked = channel.tryLock() == null ? null : new StateDirectory(slot, channel, newIds);
            return locked;
        } finally {
            if (locked == null) {
                Utils.closeQuietly(channel, "the lock of a state directory");
                HELD_SLOTS.remove(slot);
            }
        }
    }

    /** Who the worker with this number was when it last ran in this slot, or else somebody new. */
    MemberId identity(int thread) {
        try {
            return new MemberId(UUID.fromString(Files.readString(identityFile(thread))), thread);
        } catch (IOException | IllegalArgumentException noneOrDamaged) {
            return renewIdentity(thread);
        }
    }

    MemberId renewIdentity(int thread) {
        MemberId member = new MemberId(newIds.get(), thread);
        try {
            Files.writeString(identityFile(thread), member.id().toString());
        } catch (IOException e) {
            LOG.warn(
                    "Cannot write to {}, so a restart after a crash will wait for its session to end: {}",
                    slot,
                    e.toString());
        }
        return member;
    }

    private Path identityFile(int thread) {
        return slot.resolve("member-" + thread);
    }

    /** Claims a task's directory for the calling worker; null while another worker of the instance still has it. */
    @Nullable
    Path claim(TaskId task) {
        leftovers.opened(task);
        return openTasks.add(task) ? of(task) : null;
    }

    Path of(TaskId task) {
        return slot.resolve(task.toString());
    }

    void release(TaskId task) {
        leftovers.changed(task);
        openTasks.remove(task);
    }

    /** Those with a directory that no worker has claimed. */
    List<TaskId> closedTasks() {
        return tasksOnDisk().stream()
                .filter(task -> !openTasks.contains(task))
                .sorted()
                .toList();
    }

    private Set<TaskId> tasksOnDisk() {
        return names().filter(TASK.asMatchPredicate()).map(TaskId::parse).collect(Collectors.toSet());
    }

    void deleteTasks() {
        tasksOnDisk().forEach(this::delete);
        deleteGlobalsBut(Set.of());
    }

    /** It goes by the store's name, since an edit can give the number of its sub-topology to another. */
    Path ofGlobal(String store) {
        return slot.resolve(GLOBAL + store);
    }

    void deleteGlobalsBut(Set<String> stores) {
        names().filter(name -> name.startsWith(GLOBAL) && !stores.contains(name.substring(GLOBAL.length())))
                .forEach(name -> emptied(slot.resolve(name)));
    }

    private Stream<String> names() {
        return Arrays.stream(Objects.requireNonNullElse(slot.toFile().list(), new String[0]));
    }

    void delete(TaskId task) {
        leftovers.changed(task);
        emptied(of(task));
    }

    /** Deletes a directory, and gives it back. */
    static Path emptied(Path path) {
        try {
            Utils.delete(path.toFile());
        } catch (IOException e) {
            throw new ProcessorStateException("Cannot delete the state in " + path + ".", e);
        }
        return path;
    }

    /** As {@link #deleteTasks} after {@link #close}, unless another instance has taken the slot since. */
    void deleteTasksIfFree() {
        try (StateDirectory again = tryLock(slot, newIds)) {
            if (again != null) {
                again.deleteTasks();
            }
        } catch (IOException e) {
            throw new ProcessorStateException("Cannot lock " + slot + " to delete the state in it.", e);
        }
    }

    @Override
    public void close() {
        Utils.closeQuietly(lock, "the lock of a state directory");
        HELD_SLOTS.remove(slot);
    }
}
