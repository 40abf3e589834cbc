package dev.millrace.streams.internal.state;

import dev.millrace.streams.errors.StreamsException;
import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.internal.tier.Cell;
import dev.millrace.streams.internal.tier.Cursor;
import dev.millrace.streams.internal.tier.Stored;
import dev.millrace.streams.internal.tier.Usage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/**
 * Holds a table's writes as objects, in front of its tier. They are serialized and written there, in order, before the
 * store emits, and before the task's thread scans it or writes bytes to it. Other threads see only the tier.
 */
final class LiveValues implements Entries {
    /** About what a slot takes with its key and its place in the map. */
    private static final int SLOT_BYTES = 256;

    /** An object is taken to be this many times the size of its bytes. */
    private static final int INFLATION = 4;

    private final Contents contents;
    private final Entries beneath;
    private final Usage usage;
    private Map<Cell, Slot> slots = new HashMap<>();

    /** Any other thread that reads this field finds that it is not the owner. */
    private @Nullable Thread owner;

    private long turns;
    private long bytes;

    /** The mean size of the values that were serialized last, which stands for a new key's. */
    private long usualLength;

    /** A key's last write, with what is known of the record that made it. */
    static final class Slot {
        final Cell cell;
        Object value;
        long timestamp;
        private long turn;
        private Headers headers = InFlight.NO_HEADERS;
        private @Nullable TopicPartition source;
        private long offset;
        private boolean flushed;

        private Slot(Cell cell, Object value) {
            this.cell = cell;
            this.value = value;
        }
    }

    LiveValues(Contents contents, Entries beneath, Usage usage) {
        this.contents = contents;
        this.beneath = beneath;
        this.usage = usage;
    }

    boolean isEmpty() {
        return slots.isEmpty();
    }

    /** Grows whenever a value is written or lent, since whoever has it may change it. */
    long turns() {
        return turns;
    }

    /** The key's slot, or null if the tier has its last value. */
    @Nullable
    Slot lend(Cell cell) {
        Slot slot = find(cell);
        if (slot != null) {
            turns++;
        }
        return slot;
    }

    /**
     * Writes on behalf of the record in hand, and says whether the key is new here.
     *
     * @param lent what {@link #lend} gave for the key, if it was asked
     */
    boolean put(Cell cell, @Nullable Slot lent, Object value, long timestamp, Headers headers) {
        Slot slot = lent != null && !lent.flushed ? lent : slots.get(cell);
        boolean fresh = slot == null;
        if (slot == null) {
            owner = Thread.currentThread();
            slot = new Slot(cell, value);
            slots.put(cell, slot);
            byte[] before = cell.valueBytes();
            account(SLOT_BYTES + cell.keyBytes().length + INFLATION * (before == null ? usualLength : before.length));
        }
        InFlight record = contents.host.inFlight();
        slot.value = value;
        slot.timestamp = timestamp;
        slot.turn = ++turns;
        slot.headers = headers.iterator().hasNext() ? new RecordHeaders(headers) : InFlight.NO_HEADERS;
        slot.source = record.partition;
        slot.offset = record.offset;
        return fresh;
    }

    /** Moves everything to the tier. If a value cannot be serialized, everything stays, so that no commit can succeed. */
    void flush() {
        if (Thread.currentThread() != owner || slots.isEmpty()) {
            return;
        }
        List<Slot> inOrder = new ArrayList<>(slots.values());
        inOrder.sort(Comparator.comparingLong(slot -> slot.turn));
        InFlight record = new InFlight();
        long length = 0;
        for (Slot slot : inOrder) {
            byte[] value = serialized(slot);
            length += value == null ? 0 : value.length;
            record.set(slot.source, slot.offset, slot.timestamp, slot.headers);
            contents.tier.write(slot.cell, value, slot.timestamp, record, slot.headers);
            contents.progress.reach(slot.source, slot.offset);
            slot.flushed = true;
        }
        usualLength = length / inOrder.size();
        clear();
    }

    void clear() {
        slots = new HashMap<>();
        account(-bytes);
    }

    @Override
    public void read(Cell cell) {
        Slot slot = find(cell);
        if (slot == null) {
            beneath.read(cell);
        } else {
            cell.found(new Stored(cell.keyBytes(), serialized(slot), slot.timestamp));
        }
    }

    @Override
    public Cursor between(byte @Nullable [] first, byte @Nullable [] last, boolean reverse) {
        return flushed().between(first, last, reverse);
    }

    @Override
    public Cursor startingWith(byte[] prefix) {
        return flushed().startingWith(prefix);
    }

    @Override
    public Cursor ofKey(byte[] userKey, Span span, boolean reverse) {
        return flushed().ofKey(userKey, span, reverse);
    }

    @Override
    public List<Stored> listOfKey(byte[] userKey, Span span) {
        return flushed().listOfKey(userKey, span);
    }

    @Override
    public Cursor ofKeys(byte @Nullable [] first, byte @Nullable [] last, Span span, boolean reverse) {
        return flushed().ofKeys(first, last, span, reverse);
    }

    @Override
    public long oldestShown() {
        return beneath.oldestShown();
    }

    @Override
    public long approximateSize() {
        return flushed().approximateSize();
    }

    /** As {@link #lend}, for a caller that leaves the value alone. */
    @Nullable
    Slot find(Cell cell) {
        return Thread.currentThread() == owner ? slots.get(cell) : null;
    }

    private Entries flushed() {
        flush();
        return beneath;
    }

    private byte @Nullable [] serialized(Slot slot) {
        try {
            return contents.coding.valueBytes(slot.value);
        } catch (RuntimeException e) {
            throw new StreamsException(
                    ("The store \"%s\" cannot serialize the live value that offset %d of %s wrote last. Mend its serde, or"
                                    + " remove withLiveValues() to have that record fail instead.")
                            .formatted(contents.spec.name(), slot.offset, slot.source),
                    e);
        }
    }

    private void account(long more) {
        bytes += more;
        usage.add(more);
    }
}
