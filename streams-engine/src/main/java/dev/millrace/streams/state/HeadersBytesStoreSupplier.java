package dev.millrace.streams.state;

/** Marks a supplier whose stores keep headers. */
public interface HeadersBytesStoreSupplier {}
