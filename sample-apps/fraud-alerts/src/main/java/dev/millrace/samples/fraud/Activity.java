package dev.millrace.samples.fraud;

import java.time.Instant;

/** A card's payments so far, and where and when the latest was made. */
public record Activity(long payments, String country, Instant at) {}
