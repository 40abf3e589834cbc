package dev.millrace.streams.internal.tier;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Keys in the order of a time, for an owner that has one for each key of a store. Unlike an {@link Agenda} it cannot
 * remove a key, and so needs no object for each: new keys are sorted a batch at a time and packed into short runs, which
 * an agenda orders by their first times and moves to disk under pressure.
 *
 * <p>A run is its first time and its number, and then each key's time, length and bytes.
 */
public final class Deadlines {
    private static final long NEVER = Long.MAX_VALUE;
    private static final int BATCH_BYTES = 16 << 10;
    private static final int RUN_BYTES = 1 << 10;
    private static final int RUN_HEADER = 2 * Long.BYTES;
    private static final int KEY_HEADER = Long.BYTES + Integer.BYTES;

    private final Agenda runs;
    private final List<Item> batch = new ArrayList<>();
    private int batchBytes;
    private long runsMade;

    /** What is left of the run that keys are being taken from. */
    private ByteBuffer open = ByteBuffer.allocate(0);

    private long firstInBatch = NEVER;
    private long firstInRuns = NEVER;
    private long firstInOpen = NEVER;

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Item(long time, byte[] key) {}

    /** The agenda must be empty, and serve nothing else. */
    public Deadlines(Agenda runs) {
        this.runs = runs;
    }

    /** Adds a key under a time that is not negative. The caller must not change the array afterwards. */
    public void add(long time, byte[] key) {
        batch.add(new Item(time, key));
        firstInBatch = Math.min(firstInBatch, time);
        batchBytes += KEY_HEADER + key.length;
        if (batchBytes >= BATCH_BYTES) {
            packBatch();
        }
    }

    /** The lowest time, or {@code Long.MAX_VALUE} if there is no key. */
    public long firstTime() {
        return Math.min(firstInOpen, Math.min(firstInBatch, firstInRuns));
    }

    /** Takes out a key of the {@link #firstTime}, which must be below {@code Long.MAX_VALUE}. */
    public byte[] take() {
        if (firstInOpen > firstTime()) {
            openFirstRun();
        }
        byte[] key = new byte[open.position(open.position() + Long.BYTES).getInt()];
        open.get(key);
        firstInOpen = open.hasRemaining() ? open.getLong(open.position()) : NEVER;
        return key;
    }

    private void openFirstRun() {
        if (firstInBatch < firstInRuns) {
            packBatch();
        }
        if (open.hasRemaining()) {
            file(newRun(firstInOpen, open.getLong(Long.BYTES), open.remaining()).put(open));
        }
        byte[] first = requireNonNull(runs.first());
        runs.remove(first);
        open = ByteBuffer.wrap(first).position(RUN_HEADER);
        byte[] next = runs.first();
        firstInRuns = next == null ? NEVER : ByteBuffer.wrap(next).getLong();
    }

    private void packBatch() {
        batch.sort(Comparator.comparingLong(Item::time));
        for (int from = 0, to = 0; from < batch.size(); from = to) {
            int length = 0;
            while (to < batch.size() && length < RUN_BYTES) {
                length += KEY_HEADER + batch.get(to++).key.length;
            }
            ByteBuffer run = newRun(batch.get(from).time, runsMade++, length);
            for (Item item : batch.subList(from, to)) {
                run.putLong(item.time).putInt(item.key.length).put(item.key);
            }
            file(run);
        }
        batch.clear();
        batchBytes = 0;
        firstInBatch = NEVER;
    }

    @SuppressWarnings("ByteBufferBackingArray") // newRun has allocated it.
    private void file(ByteBuffer run) {
        firstInRuns = Math.min(firstInRuns, run.getLong(0));
        runs.add(run.array());
    }

    private static ByteBuffer newRun(long firstTime, long number, int length) {
        return ByteBuffer.allocate(RUN_HEADER + length).putLong(firstTime).putLong(number);
    }
}
