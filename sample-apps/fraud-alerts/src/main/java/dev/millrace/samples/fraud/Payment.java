package dev.millrace.samples.fraud;

/** A payment. Its key is the card. */
public record Payment(String country, long cents) {}
