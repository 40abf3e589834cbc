package dev.millrace.streams.internal.core;

import org.apache.kafka.common.utils.Utils;

/** Kafka's default partitioning. */
public final class Partitioning {
    private Partitioning() {}

    /** The partition to which a producer sends a record with this key. */
    public static int of(byte[] key, int partitionCount) {
        return Utils.toPositive(Utils.murmur2(key)) % partitionCount;
    }
}
