package dev.millrace.benchmarks;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** A fingerprint of results: their keys, values, timestamps and partitions, in any order. */
record Digest(long results, long hash) {
    /** Some output, which gives its records to a consumer in each partition's order. */
    interface Source extends Consumer<Consumer<ConsumerRecord<byte[], byte[]>>> {}

    /** Digests every record. */
    static Digest ofStream(Source source) {
        long[] sums = new long[2];
        source.accept(record -> {
            sums[0]++;
            sums[1] += hashOf(record);
        });
        return new Digest(sums[0], sums[1]);
    }

    /** Digests the last record of each key that was not deleted. */
    static Digest ofTable(Source source) {
        Map<ByteBuffer, Long> last = new HashMap<>();
        source.accept(record -> last.compute(
                ByteBuffer.wrap(record.key()), (key, earlier) -> record.value() == null ? null : hashOf(record)));
        return new Digest(
                last.size(), last.values().stream().mapToLong(Long::longValue).sum());
    }

    private static long hashOf(ConsumerRecord<byte[], byte[]> record) {
        long place = mix(mix(record.timestamp()) + record.partition());
        return mix(place + (crc(record.key()) << 32 | crc(record.value())));
    }

    private static long crc(byte @Nullable [] bytes) {
        if (bytes == null) {
            return 1;
        }
        CRC32C crc = new CRC32C();
        crc.update(bytes);
        return crc.getValue();
    }

    /** The SplitMix64 finalizer, so that differences in two records do not cancel in the sum. */
    private static long mix(long value) {
        long mixed = (value ^ (value >>> 30)) * 0xbf58476d1ce4e5b9L;
        mixed = (mixed ^ (mixed >>> 27)) * 0x94d049bb133111ebL;
        return mixed ^ (mixed >>> 31);
    }

    @Override
    public String toString() {
        return "%d results, hash %016x".formatted(results, hash);
    }
}
