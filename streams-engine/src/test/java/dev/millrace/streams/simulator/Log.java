package dev.millrace.streams.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Bytes;

/** One partition. It keeps what compaction and purging have removed, for the audit. */
final class Log {
    final TopicPartition partition;

    /** By offset. */
    final List<Entry> history = new ArrayList<>();

    long start;

    /** The first offset of each transaction whose marker is still to come, lowest first. */
    private final Map<Transaction, Integer> undecided = new LinkedHashMap<>();

    /** A record, or with none a transaction's marker. */
    static final class Entry {
        final Log log;
        final int offset;
        final ProducerRecord<byte[], byte[]> record;
        final Transaction transaction;
        final long writtenMs;
        boolean compacted;

        /** When the cleaner first passed it. As on a broker, the retention of a tombstone counts from then. */
        long cleanedMs = Long.MAX_VALUE;

        private Entry(Log log, ProducerRecord<byte[], byte[]> record, Transaction transaction, long writtenMs) {
            this.log = log;
            this.offset = log.end();
            this.record = record;
            this.transaction = transaction;
            this.writtenMs = writtenMs;
        }

        boolean isCommitted() {
            return record != null && (transaction == null || transaction.state == Transaction.State.COMMITTED);
        }

        String key() {
            return new String(record.key(), UTF_8);
        }

        String value() {
            return record.value() == null ? null : new String(record.value(), UTF_8);
        }

        @Override
        public String toString() {
            String text = record == null ? "marker" : key() + " = " + value() + " at " + record.timestamp();
            return log.partition + "@" + offset + " "
                    + text.replaceAll("\\P{Print}", ".").replaceAll(" {2,}", " ");
        }
    }

    Log(TopicPartition partition) {
        this.partition = partition;
    }

    int end() {
        return history.size();
    }

    int lastStableOffset() {
        return undecided.isEmpty() ? end() : undecided.values().iterator().next();
    }

    int end(boolean readCommitted) {
        return readCommitted ? lastStableOffset() : end();
    }

    Entry append(ProducerRecord<byte[], byte[]> record, Transaction transaction, long nowMs) {
        Entry entry = new Entry(this, record, transaction, nowMs);
        if (transaction != null) {
            undecided.putIfAbsent(transaction, entry.offset);
        }
        history.add(entry);
        return entry;
    }

    void mark(Transaction transaction, long nowMs) {
        if (undecided.remove(transaction) != null) {
            history.add(new Entry(this, null, transaction, nowMs));
        }
    }

    /** Keeps only each key's last committed record below the offset, and says how many old tombstones went too. */
    int compact(int below, long readUpTo, long nowMs, long tombstonesBeforeMs) {
        Set<Bytes> later = new HashSet<>();
        int tombstones = 0;
        for (int offset = below - 1; offset >= 0; offset--) {
            Entry entry = history.get(offset);
            if (entry.record == null || entry.compacted) {
                continue;
            }
            entry.compacted = !entry.isCommitted() || !later.add(Bytes.wrap(entry.record.key()));
            entry.cleanedMs = Math.min(entry.cleanedMs, nowMs);
            boolean isOld = offset < readUpTo && entry.cleanedMs < tombstonesBeforeMs;
            if (!entry.compacted && entry.record.value() == null && isOld) {
                entry.compacted = true;
                tombstones++;
            }
        }
        return tombstones;
    }
}
