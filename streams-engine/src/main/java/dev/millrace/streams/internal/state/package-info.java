/**
 * What is remembered: a memory tier over RocksDB, with the changelog as its log. RocksDB holds committed data only.
 */
@NullMarked
package dev.millrace.streams.internal.state;

import org.jspecify.annotations.NullMarked;
