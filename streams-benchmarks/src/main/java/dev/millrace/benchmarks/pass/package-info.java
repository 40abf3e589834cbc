/** What times a pass inside an engine's JVM. It knows neither engine. */
@NullMarked
package dev.millrace.benchmarks.pass;

import org.jspecify.annotations.NullMarked;
