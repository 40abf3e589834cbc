package dev.millrace.samples.fraud;

import org.jspecify.annotations.Nullable;

/** A suspect payment, with the card's account if that is known. */
public record Alert(@Nullable String account, String reason) {}
