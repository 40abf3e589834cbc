package dev.millrace.streams.internal.runtime;

import dev.millrace.streams.errors.ProcessorStateException;
import dev.millrace.streams.internal.state.Changelog;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/**
 * How far a global store has read its topic: what the group's offsets are to a task.
 *
 * <p>Format, in gzip for its checksum: version[1], the topic's id[16], caughtUpMs[8], a count[4], and each partition's
 * offset[8] and metadata, as {@code writeUTF} gives it.
 *
 * @param caughtUpMs when the store last reflected the whole topic
 * @param offsets by partition
 */
record Bookmark(Uuid topicId, long caughtUpMs, List<OffsetAndMetadata> offsets) {
    private static final String FILE = "bookmark";
    private static final int VERSION = 1;
    private static final int MAX_BYTES = 8 << 20;

    /** Null if there is none, or it is damaged or of another version. */
    static @Nullable Bookmark read(Path directory) {
        try (InputStream file =
                new GZIPInputStream(new ByteArrayInputStream(Files.readAllBytes(directory.resolve(FILE))))) {
            DataInputStream in = new DataInputStream(new ByteArrayInputStream(file.readNBytes(MAX_BYTES)));
            if (in.readByte() != VERSION) {
                return null;
            }
            Bookmark bookmark = new Bookmark(new Uuid(in.readLong(), in.readLong()), in.readLong(), new ArrayList<>());
            for (int left = in.readInt(); left > 0; left--) {
                bookmark.offsets.add(new OffsetAndMetadata(in.readLong(), in.readUTF()));
            }
            return bookmark;
        } catch (IOException | IllegalArgumentException unreadable) {
            return null;
        }
    }

    static void delete(Path directory) {
        try {
            Files.deleteIfExists(directory.resolve(FILE));
        } catch (IOException e) {
            throw new ProcessorStateException("Cannot change %s. Delete it.".formatted(directory), e);
        }
    }

    /** It needs no sync: one that is torn or behind its store only costs a rebuild. */
    void write(Path directory) {
        try (DataOutputStream out = new DataOutputStream(new GZIPOutputStream(
                Files.newOutputStream(Files.createDirectories(directory).resolve(FILE))))) {
            out.writeByte(VERSION);
            out.writeLong(topicId.getMostSignificantBits());
            out.writeLong(topicId.getLeastSignificantBits());
            out.writeLong(caughtUpMs);
            out.writeInt(offsets.size());
            for (OffsetAndMetadata offset : offsets) {
                out.writeLong(offset.offset());
                out.writeUTF(offset.metadata());
            }
        } catch (IOException e) {
            throw new ProcessorStateException("Cannot write to %s. Is the disk full?".formatted(directory), e);
        }
    }

    /** Whether reading on from here gives what the topic holds, whose partitions have these bounds. */
    boolean leadsTo(List<Changelog.Bounds> partitions, long nowMs) {
        return offsets.size() == partitions.size()
                && IntStream.range(0, offsets.size()).allMatch(partition -> {
                    Changelog.Bounds held = partitions.get(partition);
                    long offset = offsets.get(partition).offset();
                    return topicId.equals(held.topicId())
                            && offset >= held.start()
                            && offset <= held.end()
                            && (offset == held.end() || nowMs - caughtUpMs < held.trustedForMs());
                });
    }
}
