package dev.millrace.streams.internal.plan;

import dev.millrace.streams.internal.core.Origin;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a store or a repartition topic is for, and how code can give it a name that it had before.
 *
 * @param kind a phrase such as "count", which is recorded: two of different kinds cannot read each other's bytes
 * @param generated whether the name comes from its place in the program
 * @param edit gives the instruction that brings back a name, or null if it cannot
 * @param namesake the store that a topic is named after, if any
 */
public record Role(
        String kind,
        Origin origin,
        boolean generated,
        Function<String, @Nullable String> edit,
        @Nullable String namesake) {}
