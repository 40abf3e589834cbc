package dev.millrace.streams.internal.group;

import dev.millrace.streams.processor.TaskId;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.apache.kafka.common.utils.Utils;

/**
 * The tasks of each instance that has an {@code application.server}.
 *
 * <p>Format, deflated: count[4], then for each instance its host as {@code writeUTF} gives it, a count[4], and
 * sub-topology[2] and partition[4] for each task.
 */
public record Roster(Map<String, Set<TaskId>> tasksByHost) {
    ByteBuffer encode() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(new DeflaterOutputStream(bytes))) {
            out.writeInt(tasksByHost.size());
            for (Map.Entry<String, Set<TaskId>> host : tasksByHost.entrySet()) {
                out.writeUTF(host.getKey());
                out.writeInt(host.getValue().size());
                for (TaskId task : host.getValue()) {
                    out.writeShort(task.subtopology());
                    out.writeInt(task.partition());
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return ByteBuffer.wrap(bytes.toByteArray());
    }

    static Roster decode(ByteBuffer encoded) {
        Map<String, Set<TaskId>> tasksByHost = new TreeMap<>();
        try (DataInputStream in =
                new DataInputStream(new InflaterInputStream(new ByteArrayInputStream(Utils.toArray(encoded))))) {
            for (int hosts = in.readInt(); hosts > 0; hosts--) {
                Set<TaskId> tasks = tasksByHost.computeIfAbsent(in.readUTF(), host -> new TreeSet<>());
                for (int left = in.readInt(); left > 0; left--) {
                    tasks.add(new TaskId(in.readShort(), in.readInt()));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new Roster(tasksByHost);
    }
}
