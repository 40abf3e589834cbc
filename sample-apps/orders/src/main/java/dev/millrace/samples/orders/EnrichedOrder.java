package dev.millrace.samples.orders;

import org.jspecify.annotations.Nullable;

/** An order with its customer, if that was known when the order came. */
public record EnrichedOrder(Order order, @Nullable Customer customer) {}
