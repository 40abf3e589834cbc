package dev.millrace.streams.internal.group;

import dev.millrace.streams.processor.TaskId;
import java.nio.ByteBuffer;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the leader tells a member beside its partitions. A static member that restarts is given its predecessor's.
 *
 * <p>Format, in a {@link Wire}: process[16], terms[4], members[4], askAgain[1], stopsAll[1], the promised tasks, the standbys,
 * the warm-ups, and whether there is news[1], with its digest[4] and {@link Roster}.
 *
 * @param process that of the claim which it answers
 * @param terms the digest of that claim's terms
 *
 * @param members how many the round had, of which all that ask to stop count as one
 * @param askAgain whether another round is needed: it gives tasks up, or took more than its share for a quick promotion
 * @param stopsAll whether a member has asked every instance to stop
 * @param promised the tasks that are meant for it, but are withheld until their owners have given them up
 * @param standbys the tasks whose changelogs it is to follow, warm-ups included
 * @param warmUps those that it gets once it has caught up
 * @param news null for all but one member of each process, since the broker keeps all verdicts in one record
 */
record Verdict(
        UUID process,
        int terms,
        int members,
        boolean askAgain,
        boolean stopsAll,
        Set<TaskId> promised,
        Set<TaskId> standbys,
        Set<TaskId> warmUps,
        @Nullable News news) {
    /** Before the first round, and after the member was dropped. */
    static final Verdict NONE = new Verdict(new UUID(0, 0), 0, 0, false, false, Set.of(), Set.of(), Set.of(), null);

    /** The round's roster: all of it, how it differs from the process's last one, or nothing if there was no room. */
    record News(int digest, Roster changes) {
        /** Null if the news does not lead from that roster to the round's. */
        @Nullable
        Roster appliedTo(Roster last) {
            return Stream.of(last.toggled(changes), changes)
                    .filter(roster -> roster.digest() == digest)
                    .findFirst()
                    .orElse(null);
        }
    }

    boolean moreToCome() {
        return members == 0 || !promised.isEmpty();
    }

    Verdict with(News told) {
        return new Verdict(process, terms, members, askAgain, stopsAll, promised, standbys, warmUps, told);
    }

    ByteBuffer encode() {
        return Wire.seal(out -> {
            Wire.writeUuid(out, process);
            out.writeInt(terms);
            out.writeInt(members);

            out.writeBoolean(askAgain);
            out.writeBoolean(stopsAll);
            Wire.writeTasks(out, promised);
            Wire.writeTasks(out, standbys);
            Wire.writeTasks(out, warmUps);
            out.writeBoolean(news != null);
            if (news != null) {
                out.writeInt(news.digest());
                news.changes().write(out);
            }
        });
    }

    /** Null if this release cannot read it. */
    static @Nullable Verdict decode(@Nullable ByteBuffer encoded) {
        return Wire.open(
                encoded,
                in -> new Verdict(
                        Wire.readUuid(in),
                        in.readInt(),
                        in.readInt(),
                        in.readBoolean(),
                        in.readBoolean(),
                        Wire.readTasks(in),
                        Wire.readTasks(in),
                        Wire.readTasks(in),
                        in.readBoolean() ? new News(in.readInt(), Roster.read(in)) : null));
    }
}
