package dev.millrace.streams.internal.group;

import dev.millrace.streams.processor.TaskId;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;

/**
 * What a member tells the leader when it joins.
 *
 * <p>Format: version[2], process[16], thread[4], count[4], then sub-topology[2] and partition[4] for each task. Later
 * versions may only append, so an older leader reads what it knows.
 *
 * @param onDisk the tasks that have a directory in the member's process
 */
record Claim(UUID process, int thread, Set<TaskId> onDisk) {
    private static final short VERSION = 1;

    ByteBuffer encode() {
        ByteBuffer bytes = ByteBuffer.allocate(26 + 6 * onDisk.size())
                .putShort(VERSION)
                .putLong(process.getMostSignificantBits())
                .putLong(process.getLeastSignificantBits())
                .putInt(thread)
                .putInt(onDisk.size());
        // Sorted, since the broker takes different bytes for a changed subscription.
        onDisk.stream()
                .sorted()
                .forEach(task -> bytes.putShort((short) task.subtopology()).putInt(task.partition()));
        return bytes.flip();
    }

    static Claim decode(ByteBuffer encoded) {
        ByteBuffer bytes = encoded.duplicate();
        bytes.getShort();
        UUID process = new UUID(bytes.getLong(), bytes.getLong());
        int thread = bytes.getInt();
        Set<TaskId> onDisk = new HashSet<>();
        for (int left = bytes.getInt(); left > 0; left--) {
            onDisk.add(new TaskId(bytes.getShort(), bytes.getInt()));
        }
        return new Claim(process, thread, onDisk);
    }
}
