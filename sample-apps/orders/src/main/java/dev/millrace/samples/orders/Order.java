package dev.millrace.samples.orders;

/** An order. Its key is its id. */
public record Order(String id, String customerId, String product, long cents) {}
