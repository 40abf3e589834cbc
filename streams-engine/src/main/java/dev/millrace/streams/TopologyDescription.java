package dev.millrace.streams;

import dev.millrace.streams.processor.TopicNameExtractor;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The shape of a topology, as {@link Topology#describe} gives it. Internal topics lack the application's prefix. */
public interface TopologyDescription {
    /** A source, a processor or a sink. */
    interface Node {
        /** Its name, which is unique in the topology. */
        String name();

        /** The nodes that forward to it. */
        Set<Node> predecessors();

        /** The nodes that it forwards to. */
        Set<Node> successors();
    }

    /** A node that reads topics. */
    interface Source extends Node {
        /** Its topics, or null if it has a pattern. */
        @Nullable
        Set<String> topicSet();

        /** Its pattern, or null if it names its topics. */
        @Nullable
        Pattern topicPattern();
    }

    /** A node that runs code. */
    interface Processor extends Node {
        /** The names of the stores that it is connected to. */
        Set<String> stores();
    }

    /** A node that writes records. */
    interface Sink extends Node {
        /** Its topic, or null if it has an extractor. */
        @Nullable
        String topic();

        /** What names each record's topic, or null if there is just one. */
        @Nullable
        TopicNameExtractor<?, ?> topicNameExtractor();
    }

    /** Nodes that edges or stores connect, and that so run in one task for each partition. */
    interface Subtopology {
        /** The first part of its tasks' ids. */
        int id();

        /** Its nodes. */
        Set<Node> nodes();
    }

    /** A store of which every instance has a whole copy. */
    interface GlobalStore {
        /** The node that reads its topic. */
        Source source();

        /** The node that writes the store. */
        Processor processor();

        /** Its number, which it takes from the same sequence as sub-topologies. */
        int id();
    }

    /** The sub-topologies, in the order of their ids. */
    Set<Subtopology> subtopologies();

    /** The global stores, in the order of their ids. */
    Set<GlobalStore> globalStores();
}
