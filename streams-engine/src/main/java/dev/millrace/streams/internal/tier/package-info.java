/** Ordered bytes in two levels: hash tables over byte arenas in memory, and RocksDB beneath. It knows no serde, window or changelog. Every kind of store is a key layout over it. */
@NullMarked
package dev.millrace.streams.internal.tier;

import org.jspecify.annotations.NullMarked;
