package dev.millrace.streams.internal.plan;

import java.util.OptionalInt;

/** An internal topic between two sub-topologies, with the partition count that the user fixed, if any. */
public record RepartitionTopic(String name, OptionalInt partitions) {}
