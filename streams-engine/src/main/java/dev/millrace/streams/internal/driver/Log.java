package dev.millrace.streams.internal.driver;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * Records in the order in which they came, packed into pages. As objects, those of a long test would cost the garbage
 * collector a third of the test's time. A page is freed once no reader is at it or before it.
 */
public final class Log {
    private static final int PAGE_RECORDS = 256;
    /** Timestamp, offset, partition, and the lengths of the key and of the value. */
    private static final int FIELDS = 5;

    private static final Header[] NO_HEADERS = {};

    private Page last = new Page(256);
    private long size;

    private static final class Page {
        final long[] fields = new long[PAGE_RECORDS * FIELDS];
        final Header[][] headers = new Header[PAGE_RECORDS][];
        byte[] bytes;
        int used;
        int records;

        @Nullable
        Page next;

        Page(int capacity) {
            bytes = new byte[capacity];
        }

        int put(byte @Nullable [] part) {
            if (part == null) {
                return -1;
            }
            if (used + part.length > bytes.length) {
                bytes = Arrays.copyOf(bytes, Math.max(used + part.length, 2 * used));
            }
            System.arraycopy(part, 0, bytes, used, part.length);
            used += part.length;
            return part.length;
        }
    }

    /** Reads the records that are added from now on. */
    Reader reader() {
        return new Reader(last, last.records, last.used, size);
    }

    void add(Message message) {
        if (last.records == PAGE_RECORDS) {
            last.next = new Page(last.used);
            last = last.next;
        }
        Page page = last;
        int at = page.records * FIELDS;
        page.fields[at] = message.timestamp;
        page.fields[at + 1] = message.offset;
        page.fields[at + 2] = message.partition;
        page.fields[at + 3] = page.put(message.key);
        page.fields[at + 4] = page.put(message.value);
        if (message.headers.length > 0) {
            page.headers[page.records] = message.headers;
        }
        page.records++;
        size++;
    }

    /** A place in the log. */
    public final class Reader {
        private Page page;
        private int record;
        private int position;
        private long passed;

        private Reader(Page page, int record, int position, long passed) {
            this.page = page;
            this.record = record;
            this.position = position;
            this.passed = passed;
        }

        Reader copy() {
            return new Reader(page, record, position, passed);
        }

        public long left() {
            return size - passed;
        }

        /** The next record, whose bytes are the caller's own. There must be one. */
        public Message next() {
            if (record == PAGE_RECORDS) {
                page = requireNonNull(page.next);
                record = 0;
                position = 0;
            }
            long[] fields = page.fields;
            int at = record * FIELDS;
            Header[] headers = page.headers[record++];
            Message message = new Message(
                    (int) fields[at + 2],
                    take((int) fields[at + 3]),
                    take((int) fields[at + 4]),
                    fields[at],
                    headers == null ? NO_HEADERS : headers);
            message.offset = fields[at + 1];
            passed++;
            return message;
        }

        private byte @Nullable [] take(int length) {
            if (length < 0) {
                return null;
            }
            position += length;
            return Arrays.copyOfRange(page.bytes, position - length, position);
        }
    }
}
