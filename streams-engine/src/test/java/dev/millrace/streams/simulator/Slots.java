package dev.millrace.streams.simulator;

import java.util.HashMap;
import java.util.Map;

/** Any kind of store, seen as lists of ids by key and time. A list is text, as in {@code ",4,17,"}. */
interface Slots {
    long WIDTH_MS = 10_000;

    /** No multiple of the width, so that no slot lies where the kinds of store differ by a millisecond. */
    long RETENTION_MS = 125_000;

    /** The time to live, where there is one. About every other key is written again within it. */
    long LIFE_MS = 20_000;

    /** The time is zero in a key-value store. */
    record Slot(String key, long time) {
        /** A stored value names its slot, so the audit reads a changelog without knowing the layout of its keys. */
        String value(String ids, boolean heavy) {
            return key + time + ids + (heavy ? " ".repeat(70_000) : "");
        }

        static Slot of(String value) {
            return new Slot(value.substring(0, 1), Long.parseLong(value, 1, value.indexOf(','), 10));
        }

        static String ids(String value) {
            if (value == null) {
                return null;
            }
            int pad = value.indexOf(' ');
            return value.substring(value.indexOf(','), pad < 0 ? value.length() : pad);
        }

        static String concat(String ids, String more) {
            return ids == null ? more : ids + more.substring(1);
        }
    }

    /** Null if the slot is empty or has expired. */
    String read(Slot slot);

    void append(Slot slot, String before, int id, boolean heavy);

    void delete(Slot slot);

    Map<Slot, String> all();

    /** Does what the input asks, and gives what the slot held before. */
    default String apply(Input input, Slot slot) {
        String before = read(slot);
        if (input.action() == Input.Action.DELETE || (input.action() == Input.Action.TOGGLE && before != null)) {
            delete(slot);
        } else {
            append(slot, before, input.id(), input.heavy());
        }
        return before;
    }

    /** What a store of the kind holds after a run with no faults. */
    final class Model implements Slots {
        private final StoreKind kind;
        private final Map<Slot, String> lists = new HashMap<>();
        private final Map<Slot, Long> written = new HashMap<>();
        private long clock;
        private long streamTime;

        Model(StoreKind kind) {
            this.kind = kind;
        }

        boolean hasExpired(Slot slot) {
            return slot.time <= clock - RETENTION_MS;
        }

        /** Whether the slot's time to live ends by this stream time. */
        boolean diesBy(Slot slot, long time) {
            return kind.expires() && written.get(slot) <= time - LIFE_MS;
        }

        @Override
        public String apply(Input input, Slot slot) {
            streamTime = Math.max(streamTime, input.time());
            lists.keySet().removeIf(any -> diesBy(any, streamTime));
            written.put(slot, streamTime);
            return Slots.super.apply(input, slot);
        }

        @Override
        public String read(Slot slot) {
            return lists.get(slot);
        }

        @Override
        public void append(Slot slot, String before, int id, boolean heavy) {
            lists.put(slot, Slot.concat(before, "," + id + ","));
            advance(slot);
        }

        @Override
        public void delete(Slot slot) {
            if (!kind.hasDuplicates()) {
                lists.remove(slot);
                advance(slot);
            }
        }

        @Override
        public Map<Slot, String> all() {
            return lists;
        }

        private void advance(Slot slot) {
            if (slot.time > clock || hasExpired(slot)) {
                clock = Math.max(clock, slot.time);
                lists.keySet().removeIf(this::hasExpired);
            }
        }
    }
}
