package org.apache.kafka.streams;

/** Has the name of Kafka Streams' class, which these tests must not have on their class path. */
public class Topology {}
