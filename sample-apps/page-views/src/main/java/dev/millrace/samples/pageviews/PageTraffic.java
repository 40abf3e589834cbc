package dev.millrace.samples.pageviews;

import java.time.Instant;

/** A page's views so far in the minute that starts at this time. */
public record PageTraffic(String page, Instant minute, long views) {}
