package dev.millrace.streams.internal.dsl;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.millrace.streams.internal.operator.Stateless;
import dev.millrace.streams.kstream.Branched;
import dev.millrace.streams.kstream.BranchedKStream;
import dev.millrace.streams.kstream.KStream;
import dev.millrace.streams.kstream.Named;
import dev.millrace.streams.kstream.Predicate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A split, whose node gets a child and a predicate for each branch. */
final class DslBranches<K extends @Nullable Object, V extends @Nullable Object> implements BranchedKStream<K, V> {
    private final List<Predicate<? super K, ? super V>> predicates = new ArrayList<>();
    private final Map<String, KStream<K, V>> branches = new LinkedHashMap<>();
    private final Flow split;

    DslBranches(Flow input, Named named) {
        this.split = input.then("KSTREAM-BRANCH", named, Stateless.branch(predicates));
    }

    @Override
    public BranchedKStream<K, V> branch(Predicate<? super K, ? super V> predicate, Branched<K, V> branched) {
        add(requireNonNull(predicate, "predicate"), branched, predicates.size() + 1);
        return this;
    }

    @Override
    public Map<String, KStream<K, V>> defaultBranch(Branched<K, V> branched) {
        add((key, value) -> true, branched, 0);
        return branches;
    }

    @Override
    public Map<String, KStream<K, V>> noDefaultBranch() {
        return branches;
    }

    private void add(Predicate<? super K, ? super V> predicate, Branched<K, V> branched, int position) {
        Options.OfBranched<K, V> options = new Options.OfBranched<>(branched);
        String name = split.node() + requireNonNullElse(options.name(), Integer.toString(position));
        split.graph().skipIndex();
        predicates.add(predicate);
        KStream<K, V> result = options.chain(new DslStream<>(split.then(name, Stateless.passThrough())));
        if (result != null) {
            branches.put(name, result);
        }
    }
}
