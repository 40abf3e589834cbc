package dev.millrace.spring.autoconfigure;

import dev.millrace.spring.StreamsSetupException;
import dev.millrace.streams.StreamsBuilder;
import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.Topology;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.InjectionPoint;

/** Hands out builders: a fresh one to each method that returns a topology, and one shared by everything else. */
final class Builders {
    private final Set<Topology> unoptimized = ConcurrentHashMap.newKeySet();
    private final Watched shared = new Watched();
    private volatile boolean sharedIsUsed;

    StreamsBuilder builderFor(InjectionPoint point) {
        if (point.getMember() instanceof Method method && Topology.class.isAssignableFrom(method.getReturnType())) {
            return new Watched();
        }
        sharedIsUsed = true;
        return shared;
    }

    /** The shared builder, unless nobody has asked for it, or a bean has built it and so runs it under its own name. */
    Optional<StreamsBuilder> unclaimed(Collection<Topology> beans) {
        boolean claimed = shared.wasBuilt && beans.contains(shared.build());
        return sharedIsUsed && !claimed ? Optional.of(shared) : Optional.empty();
    }

    /** The optimizations change the internal topics, so a setting that came too late must not pass unnoticed. */
    Topology requireOptimized(String bean, Topology topology, Properties settings) {
        if (optimizes(settings) && unoptimized.contains(topology)) {
            throw new StreamsSetupException(
                    "topology.optimization is set, but the bean \"%s\" built its topology without it.".formatted(bean),
                    "Pass the setting to builder.build(Properties) in that bean, or remove it.");
        }
        return topology;
    }

    private static boolean optimizes(@Nullable Properties settings) {
        Object value = settings == null ? null : settings.get(StreamsConfig.TOPOLOGY_OPTIMIZATION_CONFIG);
        return value != null && !value.toString().strip().equals(StreamsConfig.NO_OPTIMIZATION);
    }

    /** It must not be built just to look at it, since the first build fixes the optimizations. */
    private final class Watched extends StreamsBuilder {
        volatile boolean wasBuilt;

        @Override
        public synchronized Topology build(@Nullable Properties properties) {
            Topology topology = super.build(properties);
            if (!wasBuilt && !optimizes(properties)) {
                unoptimized.add(topology);
            }
            wasBuilt = true;
            return topology;
        }
    }
}
