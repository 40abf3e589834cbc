package dev.millrace.verification.differential.millrace;

import dev.millrace.streams.kstream.KStream;

/** A piece of a program, from strings to strings, so that any can follow any other. */
interface Operator {
    KStream<String, String> apply(Scene scene, KStream<String, String> input);
}
