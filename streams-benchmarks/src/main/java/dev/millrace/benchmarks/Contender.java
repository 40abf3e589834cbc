package dev.millrace.benchmarks;

import java.util.HashMap;
import java.util.Map;

/** An engine with its settings. */
enum Contender {
    MILLRACE("millrace", "millrace"),
    KAFKA("kafka", "kafka"),
    KAFKA_TUNED("kafka-tuned", "kafka"),
    BARE("bare", "bare"),
    STARTER("starter", "starter");

    private static final int MIB = 1 << 20;

    private final String label;
    private final String programs;

    Contender(String label, String programs) {
        this.label = label;
        this.programs = programs;
    }

    String label() {
        return label;
    }

    boolean isMillrace() {
        return this == MILLRACE || this == STARTER;
    }

    boolean isPeer() {
        return this == KAFKA || this == KAFKA_TUNED;
    }

    String mainClass() {
        return Contender.class.getPackageName() + "." + programs + ".Main";
    }

    /** Returns what differs from the engine's defaults, given what all engines have in common. */
    Map<String, String> settings(Map<String, String> common) {
        Map<String, String> settings = new HashMap<>(common);
        if (isMillrace()) {
            // It is exactly-once without being asked.
            Row.EXACTLY_ONCE.forEach(settings::remove);
        }
        if (this == KAFKA_TUNED) {
            settings.put("producer.batch.size", Integer.toString(MIB / 4));
            settings.put("max.poll.records", "5000");
            settings.put("buffered.records.per.partition", "20000");
            settings.put("send.buffer.bytes", Integer.toString(MIB));
            settings.put("receive.buffer.bytes", Integer.toString(MIB));
            settings.put("statestore.cache.max.bytes", Integer.toString(128 * MIB));
            if (common.entrySet().containsAll(Row.EXACTLY_ONCE.entrySet())) {
                settings.put("commit.interval.ms", "1000");
            }
        }
        return settings;
    }
}
