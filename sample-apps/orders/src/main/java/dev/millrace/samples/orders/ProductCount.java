package dev.millrace.samples.orders;

import java.time.Instant;

/** A product's orders so far in the minute that starts at this time. */
public record ProductCount(Instant minute, long orders) {}
