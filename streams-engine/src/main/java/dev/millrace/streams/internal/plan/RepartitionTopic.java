package dev.millrace.streams.internal.plan;

import java.util.OptionalInt;

/**
 * An internal topic between two sub-topologies, with the partition count that the user fixed, if any.
 *
 * @param shortName without the application's prefix
 */
public record RepartitionTopic(String name, String shortName, OptionalInt partitions, Role role) {}
