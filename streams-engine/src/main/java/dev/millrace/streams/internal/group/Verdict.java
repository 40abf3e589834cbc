package dev.millrace.streams.internal.group;

import java.nio.ByteBuffer;

/**
 * What the leader tells a member beside its partitions.
 *
 * <p>Format: version[2], members[4], moreToCome[1]. Later versions may only append.
 *
 * @param moreToCome whether a task is meant for this member, but is withheld until its owner has given it up
 */
record Verdict(int members, boolean moreToCome) {
    private static final short VERSION = 1;

    ByteBuffer encode() {
        return ByteBuffer.allocate(7)
                .putShort(VERSION)
                .putInt(members)
                .put((byte) (moreToCome ? 1 : 0))
                .flip();
    }

    static Verdict decode(ByteBuffer encoded) {
        ByteBuffer bytes = encoded.duplicate();
        bytes.getShort();
        return new Verdict(bytes.getInt(), bytes.get() != 0);
    }
}
