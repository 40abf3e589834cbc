package dev.millrace.streams.simulator;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.errors.TimeoutException;

/** One process as its clients and its disk see it: alive or dead, running or frozen, connected or cut off. */
class Link {
    final World world;
    final String name;
    final List<FakeConsumer> consumers = new ArrayList<>();
    final List<FakeProducer> producers = new ArrayList<>();
    boolean dead;
    long frozenUntilMs;
    long cutOffUntilMs;
    long diskWrites;

    /** Unwinds a step of a dead process. Whatever the engine does on the way up has no effect. */
    static final class Killed extends Error {
        Killed() {
            super("The process was killed.", null, false, false);
        }
    }

    Link(World world, String name) {
        this.world = world;
        this.name = name;
    }

    /** Gives a fault its chance. */
    void at(Point point) {}

    /** Whether the call that is under way is to be spoilt by this fault. */
    boolean suffers(Fault fault) {
        return false;
    }

    final void requireAlive() {
        if (dead) {
            throw new Killed();
        }
    }

    final boolean isFrozen() {
        return frozenUntilMs > world.milliseconds();
    }

    /** Whether its clients' own threads get through to the brokers. */
    final boolean isConnected() {
        return !dead && !isFrozen() && cutOffUntilMs <= world.milliseconds();
    }

    /** Blocks the calling worker. */
    final void block(long ms) {
        world.sleep(ms);
        awaitThaw();
    }

    final void awaitThaw() {
        while (!dead && isFrozen()) {
            world.sleep(frozenUntilMs - world.milliseconds());
        }
        requireAlive();
    }

    /** Blocks until the brokers can be reached, and says whether that was in time. */
    final boolean connects(long timeoutMs) {
        long deadline = world.milliseconds() + timeoutMs;
        while (!isConnected() && world.milliseconds() < deadline) {
            block(Math.max(0, Math.min(deadline, cutOffUntilMs) - world.milliseconds()));
        }
        return isConnected();
    }

    final void reach(long timeoutMs) {
        if (!connects(timeoutMs)) {
            world.count(Event.CALL_TIMED_OUT);
            throw new TimeoutException("The brokers cannot be reached.");
        }
    }

    /** Presents the fake as an interface of which it has only the methods that are used. The others throw. */
    @SuppressWarnings("unchecked")
    final <T> T present(Class<? super T> api, Object fake) {
        Map<Method, Optional<Method>> methods = METHODS.get(fake.getClass());
        InvocationHandler handler = (proxy, called, arguments) -> {
            requireAlive();
            Optional<Method> own = methods.computeIfAbsent(called, method -> like(method, fake.getClass()));
            if (own.isEmpty() && called.isDefault()) {
                return InvocationHandler.invokeDefault(proxy, called, arguments);
            } else if (own.isEmpty()) {
                world.violate(fake.getClass().getSimpleName() + " has to be taught " + called);
                throw new UnsupportedOperationException(called.toString());
            }
            try {
                return own.get().invoke(fake, arguments);
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        };
        return (T) Proxy.newProxyInstance(api.getClassLoader(), new Class<?>[] {api}, handler);
    }

    /** Calls a class's only constructor, which is not public. */
    static <T> T construct(Class<T> type, Object... arguments) {
        try {
            Constructor<?> only = type.getDeclaredConstructors()[0];
            only.setAccessible(true);
            return type.cast(only.newInstance(arguments));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(type.getName(), e);
        }
    }

    @Override
    public final String toString() {
        return name;
    }

    private static final ClassValue<Map<Method, Optional<Method>>> METHODS = new ClassValue<>() {
        @Override
        protected Map<Method, Optional<Method>> computeValue(Class<?> type) {
            return new ConcurrentHashMap<>();
        }
    };

    private static Optional<Method> like(Method wanted, Class<?> fake) {
        try {
            Method found = fake.getMethod(wanted.getName(), wanted.getParameterTypes());
            found.setAccessible(true);
            return Optional.of(found);
        } catch (NoSuchMethodException e) {
            return Optional.empty();
        }
    }
}
