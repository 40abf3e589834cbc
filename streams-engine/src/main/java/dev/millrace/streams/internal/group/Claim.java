package dev.millrace.streams.internal.group;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.streams.processor.TaskId;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;

/**
 * What a member tells the leader when it joins.
 *
 * <p>Format: version[2], process[16], thread[4], stopsAll[1], the host's length[2] and UTF-8, count[4], then
 * sub-topology[2] and partition[4] for each task. Later versions may only append, so an older leader reads what it knows.
 *
 * @param host its {@code application.server}, which may be empty
 * @param stopsAll whether it has joined only to stop every instance
 * @param onDisk the tasks that have a directory in the member's process
 */
record Claim(UUID process, int thread, String host, boolean stopsAll, Set<TaskId> onDisk) {
    private static final short VERSION = 1;

    ByteBuffer encode() {
        byte[] name = host.getBytes(UTF_8);
        ByteBuffer bytes = ByteBuffer.allocate(29 + name.length + 6 * onDisk.size())
                .putShort(VERSION)
                .putLong(process.getMostSignificantBits())
                .putLong(process.getLeastSignificantBits())
                .putInt(thread)
                .put((byte) (stopsAll ? 1 : 0))
                .putShort((short) name.length)
                .put(name)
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
        boolean stopsAll = bytes.get() != 0;
        byte[] name = new byte[bytes.getShort()];
        bytes.get(name);
        Set<TaskId> onDisk = new HashSet<>();
        for (int left = bytes.getInt(); left > 0; left--) {
            onDisk.add(new TaskId(bytes.getShort(), bytes.getInt()));
        }
        return new Claim(process, thread, new String(name, UTF_8), stopsAll, onDisk);
    }
}
