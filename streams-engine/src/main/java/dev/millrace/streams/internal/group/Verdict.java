package dev.millrace.streams.internal.group;

import java.nio.ByteBuffer;

/**
 * What the leader tells a member beside its partitions.
 *
 * <p>Format: version[2], members[4], moreToCome[1], stopsAll[1], then the {@link Roster}'s length[4] and bytes. Later
 * versions may only append.
 *
 * @param moreToCome whether a task is meant for this member, but is withheld until its owner has given it up
 * @param stopsAll whether a member has asked every instance to stop
 * @param roster empty for all but one member of each process, since the broker keeps all verdicts in one record
 */
record Verdict(int members, boolean moreToCome, boolean stopsAll, ByteBuffer roster) {
    static final ByteBuffer NO_ROSTER = ByteBuffer.allocate(0);

    /** Before the first round, and after the member was dropped. */
    static final Verdict NONE = new Verdict(0, true, false, NO_ROSTER);

    private static final short VERSION = 1;

    ByteBuffer encode() {
        return ByteBuffer.allocate(12 + roster.remaining())
                .putShort(VERSION)
                .putInt(members)
                .put((byte) (moreToCome ? 1 : 0))
                .put((byte) (stopsAll ? 1 : 0))
                .putInt(roster.remaining())
                .put(roster.duplicate())
                .flip();
    }

    static Verdict decode(ByteBuffer encoded) {
        ByteBuffer bytes = encoded.duplicate();
        bytes.getShort();
        return new Verdict(
                bytes.getInt(),
                bytes.get() != 0,
                bytes.get() != 0,
                bytes.slice(bytes.position() + Integer.BYTES, bytes.getInt()));
    }
}
