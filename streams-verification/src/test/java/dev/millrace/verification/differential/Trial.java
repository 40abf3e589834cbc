package dev.millrace.verification.differential;

/**
 * Everything that decides a run.
 *
 * @param seed of the input, and of the program's choices
 * @param persistent whether stores are on RocksDB, or in memory
 * @param optimization the value of {@code topology.optimization}
 * @param restarts whether Millrace is rebuilt from its changelogs now and then, while Kafka Streams runs on
 * @param events how long the input is
 */
public record Trial(
        String program,
        long seed,
        Style style,
        boolean cache,
        boolean persistent,
        String optimization,
        boolean restarts,
        int events) {
    /** How a program spells its operators. */
    public enum Style {
        /** No names and no serdes. */
        DEFAULT,
        /** No names, and serdes on the sources only. */
        INHERITED,
        /** Every name and serde. */
        EXPLICIT,
        /** The seed decides each. */
        MIXED
    }

    /** Returns the Java expression that repeats this trial. */
    @Override
    public String toString() {
        return "new Trial(\"%s\", %dL, %s, %b, %b, \"%s\", %b, %d)"
                .formatted(program, seed, style, cache, persistent, optimization, restarts, events);
    }
}
