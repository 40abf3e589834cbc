/**
 * The DSL: streams, tables, groupings, windows and joins, and the options that their operations take. Start from {@code
 * StreamsBuilder}.
 */
@NullMarked
package dev.millrace.streams.kstream;

import org.jspecify.annotations.NullMarked;
