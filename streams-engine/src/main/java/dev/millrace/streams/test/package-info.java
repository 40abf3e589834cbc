/** What tests pass to the test driver and read from it. */
@NullMarked
package dev.millrace.streams.test;

import org.jspecify.annotations.NullMarked;
