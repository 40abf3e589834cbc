package dev.millrace.spring.config;

import org.jspecify.annotations.Nullable;

/**
 * A line that has been understood.
 *
 * @param topology the bean name as typed, or null if the line is for every topology
 */
record Setting(Line line, @Nullable String topology, Target target, Object value) {
    /** Leaves out the value, which may be a secret. */
    @Override
    public String toString() {
        return line.toString();
    }
}
