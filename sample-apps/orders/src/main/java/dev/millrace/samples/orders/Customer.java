package dev.millrace.samples.orders;

/** A customer. Its key is the id that orders name. */
public record Customer(String name, String country) {}
