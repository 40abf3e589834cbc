package dev.millrace.spring.autoconfigure;

import dev.millrace.streams.StreamsBuilder;
import dev.millrace.streams.Topology;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.Optional;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.InjectionPoint;

/** Hands out builders: a fresh one to each method that returns a topology, and one shared by everything else. */
final class Builders {
    private final Shared shared = new Shared();
    private volatile boolean sharedIsUsed;

    StreamsBuilder builderFor(InjectionPoint point) {
        if (point.getMember() instanceof Method method && Topology.class.isAssignableFrom(method.getReturnType())) {
            return new StreamsBuilder();
        }
        sharedIsUsed = true;
        return shared;
    }

    /** The shared builder, unless nobody has asked for it, or a bean has built it and so runs it under its own name. */
    Optional<StreamsBuilder> unclaimed(Collection<Topology> beans) {
        boolean claimed = shared.wasBuilt && beans.contains(shared.build());
        return sharedIsUsed && !claimed ? Optional.of(shared) : Optional.empty();
    }

    /** It must not be built just to look at it, since the first build fixes the optimizations. */
    private static final class Shared extends StreamsBuilder {
        volatile boolean wasBuilt;

        @Override
        public synchronized Topology build(@Nullable Properties properties) {
            wasBuilt = true;
            return super.build(properties);
        }
    }
}
