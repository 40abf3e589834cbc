package dev.millrace.streams.internal.group;

import dev.millrace.streams.processor.TaskId;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * The envelope of what members and their leader tell each other: version[2], the oldest version that can read it[2], and
 * the deflated fields. A later version appends fields, which older ones ignore. If it cannot, it raises the second number.
 */
final class Wire {
    static final int VERSION = 1;

    /** Far above the roster of any group that fits the broker's one record. */
    private static final int MAX_BYTES = 4 << 20;

    private Wire() {}

    interface Writer {
        void write(DataOutput out) throws IOException;
    }

    interface Reader<T> {
        T read(DataInput in) throws IOException;
    }

    static byte[] plain(Writer fields) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            fields.write(new DataOutputStream(bytes));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    static ByteBuffer seal(Writer fields) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        bytes.writeBytes(new byte[] {0, VERSION, 0, VERSION});
        try (OutputStream out = new DeflaterOutputStream(bytes)) {
            out.write(plain(fields));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return ByteBuffer.wrap(bytes.toByteArray());
    }

    /** Null if the bytes are not ours, or need a later release. */
    static <T> @Nullable T open(@Nullable ByteBuffer sealed, Reader<T> fields) {
        if (sealed == null) {
            return null;
        }
        DataInputStream header = new DataInputStream(new ByteArrayInputStream(Utils.toArray(sealed)));
        try (InflaterInputStream body = new InflaterInputStream(header)) {
            header.readUnsignedShort();
            return header.readUnsignedShort() > VERSION
                    ? null
                    : fields.read(new DataInputStream(new ByteArrayInputStream(body.readNBytes(MAX_BYTES))));
        } catch (IOException unreadable) {
            return null;
        }
    }

    /** A count[4], then for each task in order its sub-topology[2] and how far its partition is beyond the last one's[4]. */
    static void writeTasks(DataOutput out, Set<TaskId> tasks) throws IOException {
        out.writeInt(tasks.size());
        int last = 0;
        for (TaskId task : new TreeSet<>(tasks)) {
            out.writeShort(task.subtopology());
            out.writeInt(task.partition() - last);
            last = task.partition();
        }
    }

    static NavigableSet<TaskId> readTasks(DataInput in) throws IOException {
        NavigableSet<TaskId> tasks = new TreeSet<>();
        int partition = 0;
        for (int left = in.readInt(); left > 0; left--) {
            int subtopology = in.readUnsignedShort();
            partition += in.readInt();
            tasks.add(new TaskId(subtopology, partition));
        }
        return tasks;
    }

    static void writeUuid(DataOutput out, UUID id) throws IOException {
        out.writeLong(id.getMostSignificantBits());
        out.writeLong(id.getLeastSignificantBits());
    }

    static UUID readUuid(DataInput in) throws IOException {
        return new UUID(in.readLong(), in.readLong());
    }
}
