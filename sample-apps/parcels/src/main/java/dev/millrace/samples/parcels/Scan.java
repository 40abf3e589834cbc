package dev.millrace.samples.parcels;

/** A parcel was scanned at this postcode. Its key is the parcel. */
public record Scan(String postcode) {}
