package dev.millrace.spring.query;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What some partitions say to a query.
 *
 * @param partitions those that have answered
 * @param trouble why one has not, unless that is only because it is on another instance
 */
record Answer(
        List<Row> rows, Set<Integer> partitions, @Nullable String trouble) {
    /** An entry, with the times of its window or session if it has one. */
    record Row(Object key, Object value, long start, long end) {}

    static Answer none(@Nullable String trouble) {
        return new Answer(List.of(), Set.of(), trouble);
    }

    boolean settles(Query query) {
        return !query.isScan() && !rows.isEmpty();
    }

    /** Both answers together. A scan's rows are then in no order. */
    Answer and(Answer other, Query query) {
        Set<Integer> both = new HashSet<>(partitions);
        both.addAll(other.partitions);
        return new Answer(
                settles(query)
                        ? rows
                        : Stream.concat(rows.stream(), other.rows.stream()).toList(),
                both,
                other.trouble != null ? other.trouble : trouble);
    }

    List<Integer> missingOf(List<Integer> asked) {
        return asked.stream()
                .filter(partition -> !partitions.contains(partition))
                .toList();
    }
}
