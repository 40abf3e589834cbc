package dev.millrace.streams.kstream;

import static java.util.Objects.requireNonNull;

import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The name of a branch, and what to do with it. */
public class Branched<K extends @Nullable Object, V extends @Nullable Object>
        implements NamedOperation<Branched<K, V>> {
    protected final @Nullable String name;
    protected final @Nullable Function<? super KStream<K, V>, ? extends KStream<K, V>> chainFunction;
    protected final @Nullable Consumer<? super KStream<K, V>> chainConsumer;

    /** With at most one of a function and a consumer. */
    protected Branched(
            @Nullable String name,
            @Nullable Function<? super KStream<K, V>, ? extends KStream<K, V>> chainFunction,
            @Nullable Consumer<? super KStream<K, V>> chainConsumer) {
        this.name = name;
        this.chainFunction = chainFunction;
        this.chainConsumer = chainConsumer;
    }

    /** Copies. */
    protected Branched(Branched<K, V> other) {
        this(other.name, other.chainFunction, other.chainConsumer);
    }

    /** With a name, which follows the split's name in the branch's key. */
    public static <K extends @Nullable Object, V extends @Nullable Object> Branched<K, V> as(String name) {
        return new Branched<>(requireNonNull(name, "name"), null, null);
    }

    /** Applies the function to the branch at once. Its result goes into the map, unless it is null. */
    public static <K extends @Nullable Object, V extends @Nullable Object> Branched<K, V> withFunction(
            Function<? super KStream<K, V>, ? extends KStream<K, V>> chain) {
        return withFunction(chain, null);
    }

    /** Hands the branch to the consumer at once, and leaves it out of the map. */
    public static <K extends @Nullable Object, V extends @Nullable Object> Branched<K, V> withConsumer(
            Consumer<KStream<K, V>> chain) {
        return withConsumer(chain, null);
    }

    /** As {@link #withFunction(Function)}, with a name. */
    public static <K extends @Nullable Object, V extends @Nullable Object> Branched<K, V> withFunction(
            Function<? super KStream<K, V>, ? extends KStream<K, V>> chain, @Nullable String name) {
        return new Branched<>(name, requireNonNull(chain, "chain"), null);
    }

    /** As {@link #withConsumer(Consumer)}, with a name. */
    public static <K extends @Nullable Object, V extends @Nullable Object> Branched<K, V> withConsumer(
            Consumer<? super KStream<K, V>> chain, @Nullable String name) {
        return new Branched<>(name, null, requireNonNull(chain, "chain"));
    }

    @Override
    public Branched<K, V> withName(String name) {
        return new Branched<>(requireNonNull(name, "name"), chainFunction, chainConsumer);
    }
}
