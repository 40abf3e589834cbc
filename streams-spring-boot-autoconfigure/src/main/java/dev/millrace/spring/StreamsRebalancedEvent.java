package dev.millrace.spring;

import dev.millrace.streams.status.Rebalance;

/** Published within a second after one of a topology's threads has been through a rebalance. */
public record StreamsRebalancedEvent(String topology, Rebalance rebalance) {}
