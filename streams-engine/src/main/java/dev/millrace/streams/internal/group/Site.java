package dev.millrace.streams.internal.group;

import dev.millrace.streams.processor.TaskId;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/** One process, as the leader sees it through the claims of its members. */
final class Site implements Shares.Seat {
    final UUID process;
    final Map<String, String> tags;
    final List<Member> members;
    private final Set<Integer> subtopologies;
    private final Set<TaskId> owned = new HashSet<>();
    private final Map<TaskId, Long> lags = new HashMap<>();

    /** One of its threads, with the tasks that it has or was promised, and the copies that it reports. */
    record Member(String id, Set<TaskId> owned, Map<TaskId, Copy> copies) {
        boolean follows(TaskId task) {
            Copy copy = copies.get(task);
            return copy != null && copy.isFollowing();
        }
    }

    /**
     * Makes a site.
     *
     * @param subtopologies those that it can run
     * @param ends the highest position that any member reports for each task
     */
    Site(
            UUID process,
            Map<String, String> tags,
            Set<Integer> subtopologies,
            List<Member> members,
            Map<TaskId, Long> ends) {
        this.process = process;
        this.tags = tags;
        this.subtopologies = subtopologies;
        this.members = members;
        for (Member member : members) {
            owned.addAll(member.owned());
            // A follower knows its lag better than we do, since the positions were taken at different times.
            member.copies()
                    .forEach((task, copy) -> lags.merge(
                            task,
                            copy.kind() == Copy.Kind.CAUGHT_UP ? 0 : ends.getOrDefault(task, 0L) - copy.position(),
                            Math::min));
        }
    }

    static Map<TaskId, Long> endsOf(Stream<Map<TaskId, Copy>> copies) {
        Map<TaskId, Long> ends = new HashMap<>();
        copies.forEach(held -> held.forEach((task, copy) -> ends.merge(task, copy.position(), Math::max)));
        return ends;
    }

    @Override
    public int weight() {
        return members.size();
    }

    @Override
    public boolean canRun(int subtopology) {
        return subtopologies.contains(subtopology);
    }

    @Override
    public Set<TaskId> owned() {
        return owned;
    }

    @Override
    public Map<TaskId, Long> lags() {
        return lags;
    }

    boolean follows(TaskId task) {
        return lags.containsKey(task) && members.stream().anyMatch(member -> member.follows(task));
    }
}
