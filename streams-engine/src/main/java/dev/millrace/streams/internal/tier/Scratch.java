package dev.millrace.streams.internal.tier;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.millrace.streams.errors.ProcessorStateException;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** A file of lists of keys, each of which is read once. It exists only while it holds any, and no later run sees it. */
final class Scratch {
    private static final int BLOCK = 4 << 10;

    private final Path directory;

    /** The positions that can be used again, by their room. */
    private final Map<Long, Deque<Long>> free = new HashMap<>();

    private @Nullable FileChannel channel;
    private long end;
    private int taken;

    Scratch(Path directory) {
        this.directory = directory;
    }

    Place write(List<byte[]> keys) {
        ByteBuffer out = ByteBuffer.allocate(
                keys.stream().mapToInt(key -> Integer.BYTES + key.length).sum());
        keys.forEach(key -> out.putInt(key.length).put(key));
        Place place = new Place(allot(out.capacity()), out.capacity());
        try {
            for (out.flip(); out.hasRemaining(); ) {
                channel().write(out, place.position + out.position());
            }
        } catch (IOException e) {
            throw failed(e);
        }
        return place;
    }

    void close() {
        Utils.closeQuietly(channel, "a scratch file");
        channel = null;
        free.clear();
        end = 0;
    }

    private long allot(int length) {
        taken++;
        Long position = freeFor(length).poll();
        if (position != null) {
            return position;
        }
        end += roomFor(length);
        return end - roomFor(length);
    }

    private Deque<Long> freeFor(int length) {
        return free.computeIfAbsent(roomFor(length), room -> new ArrayDeque<>());
    }

    /** A power of two, so that a place fits many later lists. */
    private static long roomFor(int length) {
        return 2L * Integer.highestOneBit(Math.max(BLOCK, length) - 1);
    }

    private FileChannel channel() throws IOException {
        if (channel == null) {
            Path file = Files.createTempFile(Files.createDirectories(directory), "scratch", null);
            channel = FileChannel.open(file, READ, WRITE, DELETE_ON_CLOSE);
        }
        return channel;
    }

    private ProcessorStateException failed(IOException cause) {
        return new ProcessorStateException(
                "Cannot use a scratch file in %s: %s. Check the disk's space and rights.".formatted(directory, cause),
                cause);
    }

    /** Where one list is. */
    final class Place {
        private final long position;
        private final int length;

        private Place(long position, int length) {
            this.position = position;
            this.length = length;
        }

        /** Reads the list, and gives its room back. */
        List<byte[]> take() {
            ByteBuffer in = ByteBuffer.allocate(length);
            try {
                while (in.hasRemaining()) {
                    if (channel().read(in, position + in.position()) < 0) {
                        throw new EOFException();
                    }
                }
            } catch (IOException e) {
                throw failed(e);
            }
            List<byte[]> keys = new ArrayList<>();
            for (in.flip(); in.hasRemaining(); ) {
                byte[] key = new byte[in.getInt()];
                in.get(key);
                keys.add(key);
            }
            freeFor(length).push(position);
            if (--taken == 0) {
                close();
            }
            return keys;
        }
    }
}
