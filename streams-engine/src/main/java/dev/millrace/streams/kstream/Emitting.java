package dev.millrace.streams.kstream;

/** The built-in emit strategies. */
record Emitting(StrategyType type) implements EmitStrategy {}
