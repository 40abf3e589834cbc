/** The {@link dev.millrace.spring.test.StreamsTest} slice: a service's topologies and settings, with no broker. */
@NullMarked
package dev.millrace.spring.test;

import org.jspecify.annotations.NullMarked;
