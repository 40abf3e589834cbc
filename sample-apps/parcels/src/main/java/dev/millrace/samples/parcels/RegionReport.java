package dev.millrace.samples.parcels;

import java.time.Instant;

/** The final count of one window's scans. Its key is the region. */
public record RegionReport(Instant from, long scans) {}
