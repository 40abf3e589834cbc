/** What a service may import from the starter. It needs none of it to run a {@code Topology} bean. */
@NullMarked
package dev.millrace.spring;

import org.jspecify.annotations.NullMarked;
