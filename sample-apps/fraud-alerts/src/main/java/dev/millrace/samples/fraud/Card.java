package dev.millrace.samples.fraud;

/** What is known of a card. Its key is the card. */
public record Card(String account) {}
