package dev.millrace.streams.kstream;

/** Options that can name their operation. */
interface NamedOperation<T extends NamedOperation<T>> {
    /** These options with a name, which takes the place of the generated one. */
    T withName(String name);
}
