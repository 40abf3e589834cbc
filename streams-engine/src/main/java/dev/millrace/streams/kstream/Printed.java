package dev.millrace.streams.kstream;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.errors.TopologyException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Where and how {@link KStream#print} writes: a line {@code [label]: key, value} for each record. Each {@code with}
 * changes this object.
 */
public class Printed<K extends @Nullable Object, V extends @Nullable Object> implements NamedOperation<Printed<K, V>> {
    protected final OutputStream outputStream;
    protected @Nullable String label;
    protected @Nullable String processorName;
    protected KeyValueMapper<? super K, ? super V, String> mapper = (key, value) -> key + ", " + value;

    private Printed(OutputStream outputStream) {
        this.outputStream = outputStream;
    }

    /** Copies. */
    protected Printed(Printed<K, V> other) {
        this.outputStream = other.outputStream;
        this.label = other.label;
        this.processorName = other.processorName;
        this.mapper = other.mapper;
    }

    /**
     * Prints to a file, which is emptied now.
     *
     * @throws TopologyException if it cannot be written
     */
    public static <K extends @Nullable Object, V extends @Nullable Object> Printed<K, V> toFile(String filePath) {
        if (filePath.isBlank()) {
            throw new TopologyException("The file to print to has a blank path. Name a file.");
        }
        try {
            return new Printed<>(Files.newOutputStream(Path.of(filePath)));
        } catch (IOException e) {
            throw new TopologyException(
                    "Cannot print to \"%s\". Name a file in a directory that exists and can be written."
                            .formatted(filePath),
                    e);
        }
    }

    /** Prints to standard output. */
    public static <K extends @Nullable Object, V extends @Nullable Object> Printed<K, V> toSysOut() {
        return new Printed<>(System.out);
    }

    /** Sets the label, which is otherwise the name of the node above. */
    public Printed<K, V> withLabel(String label) {
        this.label = requireNonNull(label, "label");
        return this;
    }

    /** Sets the text that follows the label. */
    public Printed<K, V> withKeyValueMapper(KeyValueMapper<? super K, ? super V, String> mapper) {
        this.mapper = requireNonNull(mapper, "mapper");
        return this;
    }

    @Override
    public Printed<K, V> withName(@Nullable String processorName) {
        this.processorName = processorName;
        return this;
    }
}
