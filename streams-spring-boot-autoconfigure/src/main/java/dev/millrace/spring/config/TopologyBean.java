package dev.millrace.spring.config;

import dev.millrace.streams.Topology;
import java.util.Properties;
import java.util.function.Function;

/**
 * A topology as the context holds it.
 *
 * @param build gives the topology for its settings, which only the shared builder still needs
 */
public record TopologyBean(String name, Function<Properties, Topology> build, boolean isPrimary) {}
