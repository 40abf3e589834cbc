package dev.millrace.spring.test;

import org.springframework.boot.test.autoconfigure.TestSliceTestContextBootstrapper;

/** Finds the service's configuration and applies {@link StreamsTest#properties}. */
final class StreamsTestBootstrapper extends TestSliceTestContextBootstrapper<StreamsTest> {}
