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
    /** A restart starts punctuators afresh, so such a program has none. A program's name may also fix the cache. */
    public Trial {
        cache = program.startsWith("cached") || (cache && !program.startsWith("uncached"));
        // Input is not written with the programs' serdes, so only some can restore a table from it.
        boolean mirrors = optimization.equals("all") || optimization.contains("reuse");
        restarts &= !program.startsWith("punctuation") && (!mirrors || program.startsWith("mirrored"));
    }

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
