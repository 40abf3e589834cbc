/**
 * What runs: nodes, sub-topologies and stores with every name and serde settled. A plan is immutable.
 */
@NullMarked
package dev.millrace.streams.internal.plan;

import org.jspecify.annotations.NullMarked;
