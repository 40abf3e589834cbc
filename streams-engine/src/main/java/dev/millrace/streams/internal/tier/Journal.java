package dev.millrace.streams.internal.tier;

import dev.millrace.streams.internal.core.InFlight;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/**
 * The entries written since the last commit, in the order of their last write. A write appends and strikes out the
 * entry's earlier position, so the order costs no sort; struck positions are squeezed out when the array is full.
 */
public final class Journal {
    /** The key had a value at the last commit, or may have had. */
    static final int LOGGED_BEFORE = 1;

    /** The key had a value when it was last emitted. */
    static final int EMITTED_BEFORE = 2;

    private static final int SMALLEST = 16;
    private static final int SOURCE_SHIFT = 2;
    private static final int OFFSET_SHIFT = 17;

    private final Usage usage;
    private final List<Segment> segments = new ArrayList<>();
    private final List<@Nullable TopicPartition> sources = new ArrayList<>();
    private int lastSource;

    /** Two words a position: the segment's number and the entry's address, or zero; then offset, source and flags. */
    private long[] words = new long[2 * SMALLEST];

    private @Nullable Extra @Nullable [] extras;
    private int size;
    private int live;
    private int emitted;
    private long extraBytes;

    /** What few writes need, and so is kept aside. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Extra(
            Headers headers,
            byte @Nullable [] oldValue,
            @Nullable ConsumerRecord<byte[], byte[]> raw) {
        /** Null if there is nothing to keep. */
        static @Nullable Extra of(
                Headers headers, byte @Nullable [] oldValue, @Nullable ConsumerRecord<byte[], byte[]> raw) {
            boolean any = headers != InFlight.NO_HEADERS && headers.iterator().hasNext();
            return any || oldValue != null || raw != null
                    ? new Extra(any ? new RecordHeaders(headers) : InFlight.NO_HEADERS, oldValue, raw)
                    : null;
        }

        long bytes() {
            long bytes = 64L + (oldValue == null ? 0 : oldValue.length);
            if (raw != null) {
                bytes += 192L + Math.max(0, raw.serializedKeySize()) + Math.max(0, raw.serializedValueSize());
            }
            for (Header header : headers) {
                bytes += 96 + (header.value() == null ? 0 : header.value().length);
            }
            return bytes;
        }
    }

    Journal(Usage usage) {
        this.usage = usage;
    }

    static int positionOf(int state) {
        return (state >>> Segment.FLAG_BITS) - 1;
    }

    public boolean isEmpty() {
        return size == 0;
    }

    boolean hasUnemitted() {
        return emitted < size;
    }

    boolean isEmitted(int position) {
        return position < emitted;
    }

    /** The next key to emit, or null. A tombstone for a key that was absent anyway is passed over. */
    public @Nullable Update nextUpdate() {
        while (emitted < size) {
            int position = emitted++;
            if (entry(position) != Arena.NONE && (hasValue(position) || (flags(position) & EMITTED_BEFORE) != 0)) {
                Extra extra = extra(position);
                return new Update(
                        stored(position),
                        oldValue(position),
                        headers(position),
                        source(position),
                        offset(position),
                        extra == null ? null : extra.raw());
            }
        }
        return null;
    }

    /** Gives each changed key once: those with a value, or else the tombstones that the changelog needs. */
    public void forEachChange(boolean puts, BiConsumer<Stored, Headers> log) {
        for (int position = 0; position < size; position++) {
            if (entry(position) != Arena.NONE
                    && hasValue(position) == puts
                    && (puts || (flags(position) & LOGGED_BEFORE) != 0)) {
                log.accept(stored(position), headers(position));
            }
        }
    }

    /** Every entry, also the tombstones of keys that were absent anyway. */
    public Stream<Stored> entries() {
        return positions().mapToObj(this::stored);
    }

    void saveTo(Frozen frozen) {
        positions().forEach(position -> frozen.save(segment(position), entry(position)));
    }

    byte @Nullable [] oldValue(int position) {
        Extra extra = extra(position);
        return extra == null ? null : extra.oldValue();
    }

    private Headers headers(int position) {
        Extra extra = extra(position);
        return extra == null ? InFlight.NO_HEADERS : extra.headers();
    }

    private IntStream positions() {
        return IntStream.range(0, size).filter(position -> entry(position) != Arena.NONE);
    }

    private boolean hasValue(int position) {
        return segment(position).arena.valueLength(entry(position)) >= 0;
    }

    private Stored stored(int position) {
        return segment(position).arena.stored(entry(position));
    }

    /** The entry's address, or {@link Arena#NONE} where it was written again later. */
    private int entry(int position) {
        return (int) words[2 * position];
    }

    private Segment segment(int position) {
        return segments.get((int) (words[2 * position] >>> 32));
    }

    int flags(int position) {
        return (int) words[2 * position + 1] & (LOGGED_BEFORE | EMITTED_BEFORE);
    }

    private @Nullable TopicPartition source(int position) {
        return sources.get(((int) words[2 * position + 1] & ((1 << OFFSET_SHIFT) - 1)) >>> SOURCE_SHIFT);
    }

    private long offset(int position) {
        return (words[2 * position + 1] >>> OFFSET_SHIFT) - 1;
    }

    private @Nullable Extra extra(int position) {
        return extras == null ? null : extras[position];
    }

    void strike(int position) {
        words[2 * position] = 0;
        live--;
        dropExtra(position);
    }

    private void dropExtra(int position) {
        Extra extra = extra(position);
        if (extras != null && extra != null) {
            extras[position] = null;
            accountExtra(-extra.bytes());
        }
    }

    void append(Segment segment, int entry, int flags, InFlight record, @Nullable Extra extra) {
        if (2 * size == words.length) {
            makeRoom();
        }
        if (segment.number < 0) {
            segment.number = segments.size();
            segments.add(segment);
        }
        words[2 * size] = (long) segment.number << 32 | Integer.toUnsignedLong(entry);
        words[2 * size + 1] =
                (record.offset + 1) << OFFSET_SHIFT | (long) numberOf(record.partition) << SOURCE_SHIFT | flags;
        if (extra != null) {
            if (extras == null) {
                extras = new Extra[words.length / 2];
            }
            extras[size] = extra;
            accountExtra(extra.bytes());
        }
        mark(segment, entry, size++, Segment.UNSAVED);
        live++;
    }

    /** The last write, a deletion, is not to be emitted, and leaves no old value for the next. */
    void muteLast() {
        words[2 * size - 1] &= ~(long) EMITTED_BEFORE;
        dropExtra(size - 1);
    }

    /** Forgets the writes, which are emitted and logged. */
    public void clear() {
        for (int position = 0; position < size; position++) {
            if (entry(position) != Arena.NONE) {
                mark(segment(position), entry(position), -1, 0);
            }
        }
        segments.forEach(segment -> segment.number = -1);
        segments.clear();
        if (extras != null) {
            Arrays.fill(extras, 0, size, null);
        }
        accountExtra(-extraBytes);
        if (size < words.length / 16) {
            resize(Math.max(SMALLEST, words.length / 4));
        }
        size = 0;
        live = 0;
        emitted = 0;
    }

    /** Gives back the memory of a journal that is no longer needed, or is empty. */
    void release() {
        accountExtra(-extraBytes);
        size = 0;
        resize(SMALLEST);
    }

    private void makeRoom() {
        if (live > size / 4) {
            resize(2 * size);
        }
        if (live > size / 2) {
            return;
        }
        int kept = 0;
        int keptEmitted = 0;
        for (int position = 0; position < size; position++) {
            if (entry(position) != Arena.NONE) {
                mark(segment(position), entry(position), kept, 0);
                System.arraycopy(words, 2 * position, words, 2 * kept, 2);
                if (extras != null) {
                    extras[kept] = extras[position];
                }
                keptEmitted += position < emitted ? 1 : 0;
                kept++;
            }
        }
        if (extras != null) {
            Arrays.fill(extras, kept, size, null);
        }
        size = kept;
        emitted = keptEmitted;
    }

    private void resize(int positions) {
        if (2 * positions != words.length) {
            usage.add((2L * positions - words.length) * (Long.BYTES + 2));
            words = Arrays.copyOf(words, 2 * positions);
            extras = extras == null ? null : Arrays.copyOf(extras, positions);
        }
    }

    @SuppressWarnings("ReferenceEquality") // A task has one object for each input, so this spares an equals a write.
    private int numberOf(@Nullable TopicPartition source) {
        if (sources.isEmpty() || sources.get(lastSource) != source) {
            if (!sources.contains(source)) {
                sources.add(source);
            }
            lastSource = sources.indexOf(source);
        }
        return lastSource;
    }

    private void accountExtra(long bytes) {
        if (bytes != 0) {
            extraBytes += bytes;
            usage.add(bytes);
        }
    }

    private static void mark(Segment segment, int entry, int position, int flags) {
        segment.arena.setState(
                entry, (position + 1) << Segment.FLAG_BITS | (segment.arena.state(entry) & Segment.FLAGS) | flags);
    }
}
