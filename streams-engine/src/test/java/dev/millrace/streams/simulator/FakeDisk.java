package dev.millrace.streams.simulator;

import dev.millrace.streams.errors.ProcessorStateException;
import dev.millrace.streams.internal.tier.DamagedStateException;
import dev.millrace.streams.internal.tier.Disk;
import dev.millrace.streams.internal.tier.Frozen;
import dev.millrace.streams.internal.tier.Page;
import dev.millrace.streams.internal.tier.Shelf;
import dev.millrace.streams.internal.tier.Stored;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongPredicate;

/**
 * What RocksDB holds on one host. A task's directory is real and holds no data, so that the engine can list and
 * delete it.
 */
final class FakeDisk {
    private final World world;
    private final Map<Path, Map<String, Family>> tasks = new HashMap<>();
    private final Set<Path> damaged = new HashSet<>();

    /** What it throws when it is full. */
    static final class Full extends IOException {
        Full() {
            super("No space left on device");
        }
    }

    @SuppressWarnings("ArrayRecordComponent")
    private record Batch(List<Map.Entry<Long, Stored>> entries, byte[] note, long number) {
        static Batch of(Frozen frozen, byte[] note, long number) {
            List<Map.Entry<Long, Stored>> entries = new ArrayList<>();
            frozen.forEach((segment, entry) -> entries.add(Map.entry(segment, entry)));
            return new Batch(entries, note, number);
        }
    }

    private static final class Family {
        TreeMap<Long, TreeMap<byte[], Stored>> segments = new TreeMap<>();
        byte[] note;
        Batch pending;

        /** The segments whose drop only the process knows of. */
        final Map<Long, TreeMap<byte[], Stored>> dropped = new HashMap<>();

        /** As it was at the last sync; null if nothing has been logged since. */
        Family synced;

        void apply(Batch batch) {
            for (Map.Entry<Long, Stored> entry : batch.entries) {
                TreeMap<byte[], Stored> rows =
                        segments.computeIfAbsent(entry.getKey(), id -> new TreeMap<>(Arrays::compareUnsigned));
                Stored row = entry.getValue();
                rows.compute(row.key(), (key, old) -> row.value() == null ? null : row);
            }
            segments.values().removeIf(Map::isEmpty);
            note = batch.note;
        }

        Family copy() {
            Family copy = new Family();
            segments.forEach((id, rows) -> copy.segments.put(id, new TreeMap<>(rows)));
            copy.note = note;
            copy.pending = pending;
            return copy;
        }
    }

    FakeDisk(World world) {
        this.world = world;
    }

    /** Undoes what a killed process had not logged, and after a power loss also what it had not synced. */
    void crash(boolean powerLoss) {
        for (Map<String, Family> task : tasks.values()) {
            for (Family family : task.values()) {
                family.dropped.forEach(family.segments::putIfAbsent);
                family.dropped.clear();
            }
            if (powerLoss) {
                task.replaceAll((store, family) -> {
                    world.countIf(family.synced != null, Event.UNSYNCED_WRITE_LOST);
                    return family.synced == null ? family : family.synced;
                });
            }
        }
    }

    void erase() {
        world.countIf(tasks.values().stream().anyMatch(task -> !task.isEmpty()), Event.CHECKPOINT_LOST_WITH_ITS_DISK);
        tasks.clear();
    }

    /** Becomes a snapshot of the other. */
    void copy(FakeDisk original) {
        tasks.clear();
        original.tasks.forEach((task, families) -> families.forEach((store, family) ->
                tasks.computeIfAbsent(task, none -> new HashMap<>()).put(store, family.copy())));
    }

    Disk open(Path directory, Link link) {
        link.requireAlive();
        Map<String, Family> families = tasks.computeIfAbsent(directory.getFileName(), key -> new HashMap<>());
        if (!families.isEmpty() && !directory.toFile().exists()) {
            families.clear();
        }
        return new OpenDisk(directory, families, link);
    }

    private final class OpenDisk implements Disk {
        private final Path directory;
        private final Map<String, Family> families;
        private final Link link;
        private boolean replaceable;
        private boolean closed;
        private ProcessorStateException failure;

        OpenDisk(Path directory, Map<String, Family> families, Link link) {
            this.directory = directory;
            this.families = families;
            this.link = link;
        }

        @Override
        public Shelf shelf(String store) {
            return new OpenShelf(this, store);
        }

        @Override
        public void openExisting(boolean isReplaceable) {
            link.requireAlive();
            replaceable = isReplaceable;
            if (damaged.remove(directory.getFileName())) {
                world.count(Event.DAMAGED_FILES_REPLACED);
                families.clear();
            }
        }

        @Override
        public void check() {
            if (failure != null) {
                throw failure;
            }
        }

        private void fail(ProcessorStateException next) {
            failure = failure == null ? next : failure;
            check();
        }

        @Override
        public void close() {
            closed = true;
            if (!link.dead) {
                families.values().forEach(family -> family.dropped.clear());
            }
        }
    }

    private final class OpenShelf implements Shelf {
        private final OpenDisk disk;
        private final String store;
        private boolean wrotePending;

        OpenShelf(OpenDisk disk, String store) {
            this.disk = disk;
            this.store = store;
        }

        @Override
        public boolean exists() {
            return family() != null;
        }

        @Override
        public void wipe() {
            if (exists()) {
                world.trace(disk.link, "wipes", disk.directory.getFileName(), store);
                world.count(Event.STORE_WIPED);
                disk.families.remove(store);
            }
        }

        @Override
        public byte[] checkpoint() {
            return exists() ? FakeProducer.copyOf(family().note) : null;
        }

        @Override
        public void write(Frozen frozen, byte[] note) {
            sync("a checkpoint", family -> {
                family.apply(Batch.of(frozen, note, 0));
                Map<Long, TreeMap<byte[], Stored>> expired = family.segments.headMap(frozen.floor());
                family.dropped.putAll(expired);
                expired.clear();
            });
        }

        @Override
        public void writePending(Frozen frozen, byte[] note, long number) {
            wrotePending = true;
            sync("a pending batch", family -> family.pending = Batch.of(frozen, note, number));
        }

        @Override
        public void resolvePending(LongPredicate succeeded) {
            Family family = family();
            if (family == null || family.pending == null) {
                return;
            }
            boolean counts = succeeded.test(family.pending.number);
            world.trace(disk.link, counts ? "keeps" : "drops", "batch", family.pending.number, "of", store);
            world.countIf(
                    !wrotePending, counts ? Event.PENDING_BATCH_KEPT_AT_START : Event.PENDING_BATCH_DROPPED_AT_START);
            family.synced = counts ? family.copy() : null;
            if (counts) {
                family.apply(family.pending);
            }
            family.pending = null;
        }

        @Override
        public Stored get(long segment, byte[] key) {
            Stored row = rows(segment).get(key);
            return row == null ? null : read(row);
        }

        @Override
        public List<Stored> page(Page wanted) {
            NavigableMap<byte[], Stored> rows = rows(wanted.segment());
            List<Stored> page = new ArrayList<>();
            Iterator<byte[]> keys = wanted.within(rows.navigableKeySet()).iterator();
            while (keys.hasNext() && page.size() < wanted.limit()) {
                page.add(read(rows.get(keys.next())));
            }
            return page;
        }

        @Override
        public List<Long> segments() {
            return exists() ? List.copyOf(family().segments.keySet()) : List.of();
        }

        @Override
        public long approximateSize() {
            return segments().stream().mapToLong(id -> rows(id).size()).sum();
        }

        private void sync(String what, java.util.function.Consumer<Family> write) {
            boolean existed = exists();
            disk.link.at(Point.BEFORE_DISK_WRITE);
            if (disk.link.suffers(Fault.FULL_DISK)) {
                disk.fail(new ProcessorStateException("Cannot use the state in " + disk.directory, new Full()));
            }
            if (!existed) {
                disk.directory.toFile().mkdirs();
            }
            Family family = disk.families.computeIfAbsent(store, key -> new Family());
            family.synced = null;
            write.accept(family);
            disk.link.diskWrites++;
            world.trace(disk.link, "saves", what, "of", disk.directory.getFileName(), store);
            disk.link.at(Point.AFTER_DISK_WRITE);
        }

        private NavigableMap<byte[], Stored> rows(long segment) {
            TreeMap<byte[], Stored> rows = exists() ? family().segments.get(segment) : null;
            return rows == null ? new TreeMap<>(Arrays::compareUnsigned) : rows;
        }

        private Stored read(Stored row) {
            if (disk.replaceable && disk.link.suffers(Fault.DAMAGED_DISK)) {
                damaged.add(disk.directory.getFileName());
                disk.fail(Link.construct(DamagedStateException.class, "A block is corrupt.", null));
            }
            world.count(Event.READ_FROM_DISK);
            return new Stored(row.key().clone(), row.value().clone(), row.timestamp());
        }

        private Family family() {
            disk.link.requireAlive();
            if (disk.closed) {
                world.violate("The store " + store + " was used after its disk had closed, which crashes the JVM.");
            }
            return disk.families.get(store);
        }
    }
}
