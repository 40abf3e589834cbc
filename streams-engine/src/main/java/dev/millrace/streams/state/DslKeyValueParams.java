package dev.millrace.streams.state;

/** What the DSL asks of a key-value store. */
public record DslKeyValueParams(String name) {}
