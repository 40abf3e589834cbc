package dev.millrace.streams.internal.group;

import dev.millrace.streams.processor.TaskId;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a member tells the leader when it joins.
 *
 * <p>Format, in a {@link Wire}: process[16], the member's id[16] and thread[4], asked[4], stopsAll[1], roster[4], the
 * {@link Terms}, the promised tasks, then the tasks of the copies, and each one's kind[1] and position[8].
 *
 * @param process new each time an instance starts
 * @param asked how many rounds it has asked for, since the broker ignores a follower that joins with the same bytes
 * @param stopsAll whether it has joined only to stop every instance
 * @param roster the digest of the roster that its process has
 * @param promised by its last verdict, so that a move ends where it was meant to
 * @param copies those that it has open, and for one member of each process those on disk
 */
record Claim(
        UUID process,
        MemberId member,
        int asked,
        boolean stopsAll,
        int roster,
        Terms terms,
        Set<TaskId> promised,
        Map<TaskId, Copy> copies) {
    ByteBuffer encode() {
        return Wire.seal(this::write);
    }

    void write(DataOutput out) throws IOException {
        Wire.writeUuid(out, process);
        Wire.writeUuid(out, member.id());
        out.writeInt(member.thread());
        out.writeInt(asked);
        out.writeBoolean(stopsAll);
        out.writeInt(roster);
        terms.write(out);
        Wire.writeTasks(out, promised);
        Wire.writeTasks(out, copies.keySet());
        for (Copy copy : new TreeMap<>(copies).values()) {
            out.writeByte(copy.kind().name().charAt(0));
            out.writeLong(copy.position());
        }
    }

    /** Null if this release cannot read it. */
    static @Nullable Claim decode(@Nullable ByteBuffer encoded) {
        return Wire.open(
                encoded,
                in -> new Claim(
                        Wire.readUuid(in),
                        new MemberId(Wire.readUuid(in), in.readInt()),
                        in.readInt(),
                        in.readBoolean(),
                        in.readInt(),
                        Terms.read(in),
                        Wire.readTasks(in),
                        readCopies(in)));
    }

    private static Map<TaskId, Copy> readCopies(DataInput in) throws IOException {

        Map<TaskId, Copy> copies = new TreeMap<>();
        for (TaskId task : Wire.readTasks(in)) {
            int initial = in.readUnsignedByte();
            Copy.Kind kind = Stream.of(Copy.Kind.values())
                    .filter(known -> known.name().charAt(0) == initial)
                    .findFirst()
                    .orElse(Copy.Kind.ON_DISK);
            copies.put(task, new Copy(kind, Math.max(0, in.readLong())));
        }
        return copies;
    }
}
