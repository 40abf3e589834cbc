package dev.millrace.spring;

import java.util.Map;

/** A bean that has the last word on a topology's settings. Several run in their {@code @Order}. */
@FunctionalInterface
public interface StreamsConfigCustomizer {
    /**
     * Changes the settings of one topology.
     *
     * @param topology its bean name
     * @param settings under the keys of {@code StreamsConfig} and the Kafka clients
     */
    void customize(String topology, Map<String, Object> settings);
}
