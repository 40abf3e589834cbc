package dev.millrace.streams.internal.task;

import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.errors.StreamsException;
import dev.millrace.streams.internal.core.Nulls;
import dev.millrace.streams.internal.operator.Concurrent;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Makes one task's calls of one concurrent mapper: no more than so many at once, and those of one key in turn. After a
 * call has failed, the next of its key waits until the task has dealt with the failure, or needs that call.
 *
 * <p>The task's thread submits calls and asks about them, and other threads make them. The caller's lock guards all that
 * they share. No user code runs under it, and only the task's thread touches the keys.
 */
final class Caller {
    private final Concurrent<Object, Object, Object> operator;
    private final CallThreads threads;
    private final long timeoutMs;

    /** The newest call of each key that has any which are not over. The task's thread owns it. */
    private final Map<Identity, Call> newest = new HashMap<>();

    /** Calls that were given up while they ran or waited, and still hold their keys. The task's thread owns it. */
    private final Queue<Call> lingering = new ArrayDeque<>();

    /** The longest time that a call took whose outcome has been taken. The task's thread owns it, and resets it. */
    long slowestNanos;

    private final Queue<Call> ready = new ArrayDeque<>();
    private int workers;

    /** How many calls have been submitted, and their outcomes not yet taken. */
    private int open;

    /** A key as it was when the call was submitted, so that it is found again whatever has changed it since. */
    private record Identity(Object key, int hash) {
        @Override
        public boolean equals(@Nullable Object other) {
            return this == other || (other instanceof Identity that && hash == that.hash && key.equals(that.key));
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }

    Caller(Concurrent<Object, Object, Object> operator, CallThreads threads, StreamsConfig config) {
        this.operator = operator;
        this.threads = threads;
        this.timeoutMs = config.getLong(StreamsConfig.CONCURRENT_CALL_TIMEOUT_MS_CONFIG);
    }

    boolean hasRoom() {
        return open < operator.maxInFlight();
    }

    Call submit(Object key, Object value) {
        while (!lingering.isEmpty() && lingering.element().forget()) {
            lingering.remove();
        }
        Call call = new Call(key, value);
        Call previous = call.identity == null ? null : newest.put(call.identity, call);
        open++;
        synchronized (this) {
            if (previous == null || previous.passedOn) {
                ready.add(call);
                hire();
            } else {
                previous.next = call;
                call.previous = previous;
            }
        }
        return call;
    }

    private void hire() {
        if (!ready.isEmpty() && workers < operator.maxInFlight()) {
            threads.start(this::work);
            workers++;
        }
    }

    private void work() {
        for (Call call = take(); call != null; call = take()) {
            Object result = null;
            Throwable failure = null;
            try {
                result = operator.mapper().apply(call.key, call.value);
            } catch (Throwable e) {
                failure = e;
            }
            call.end(result, failure);
            threads.wake();
        }
    }

    /** Null ends the thread's work. */
    private synchronized @Nullable Call take() {
        for (Call call = ready.poll(); call != null; call = ready.poll()) {
            if (call.begin()) {
                return call;
            }
        }
        workers--;
        return null;
    }

    /** One call of the mapper. */
    final class Call {
        private final Object key;
        private final Object value;
        private final @Nullable Identity identity;
        private @Nullable Call previous;
        private @Nullable Call next;
        private @Nullable Thread thread;

        /** Whether the time-out runs: from the call's start, or from when the task began to wait for that. */
        private boolean timed;

        private long sinceNanos;
        private long tookNanos;

        /** Whether the mapper has returned, or will not be called. */
        private boolean ended;

        /** Whether the attempt that runs has timed out, and another is to follow it. */
        private boolean repeats;

        private boolean taken;
        private boolean retired;
        private volatile boolean passedOn;
        private @Nullable Object result;
        private @Nullable Throwable failure;

        /** Whether the outcome is settled. It publishes the two fields above. */
        private volatile boolean done;

        private Call(Object key, Object value) {
            this.key = key;
            this.value = value;
            Object comparable = key instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : key;
            this.identity = comparable == null ? null : new Identity(comparable, comparable.hashCode());
        }

        /** Whether it has a result or a failure. Ask only once the task needs it, since that starts its time-out. */
        boolean isDone() {
            if (!done) {
                urge();
            }
            return done;
        }

        void await() {
            while (!isDone()) {
                threads.pause();
            }
        }

        /** What the mapper is given. */
        Object value() {
            return value;
        }

        /** Whether the task has asked for its outcome. */
        boolean isTaken() {
            return taken;
        }

        /** How long the mapper ran, once it is done. */
        long tookNanos() {
            return tookNanos;
        }

        /** Gives the result of a call that is done, or throws its failure. */
        Object outcome() {
            makeRoom();
            slowestNanos = Math.max(slowestNanos, tookNanos);
            if (failure instanceof RuntimeException unchecked) {
                throw unchecked;
            } else if (failure instanceof Error error) {
                throw error;
            } else if (failure != null) {
                throw new StreamsException("It threw " + failure.getClass().getName() + ".", failure);
            }
            return Nulls.allow(result);
        }

        /** Whether it has failed, and no later call of its key has been let go. */
        boolean canRepeat() {
            return done && failure != null && !passedOn;
        }

        /** Makes it again, as soon as the last attempt has returned. */
        void repeat() {
            synchronized (Caller.this) {
                done = false;
                timed = false;
                failure = null;
                repeats = thread != null;
                if (ended) {
                    ended = false;
                    ready.add(this);
                    hire();
                }
            }
        }

        /** Says that the task has no more use for it, which cancels it if it is not done. */
        void retire() {
            makeRoom();
            if (!passedOn) {
                synchronized (Caller.this) {
                    retired = true;
                    if (thread != null) {
                        thread.interrupt();
                    } else if (ended) {
                        passOn();
                        hire();
                    }
                }
            }
            if (!forget()) {
                lingering.add(this);
            }
        }

        private void makeRoom() {
            open -= taken ? 0 : 1;
            taken = true;
        }

        /** Frees its key's entry if nothing has to wait for it any more, and says whether that is so. */
        private boolean forget() {
            boolean over = passedOn;
            if (over && identity != null) {
                newest.remove(identity, this);
            }
            return over;
        }

        private void urge() {
            synchronized (Caller.this) {
                Call first = this;
                while (first.previous != null) {
                    first = first.previous;
                }
                if (first.ended && previous != null) {
                    first.passOn();
                    hire();
                }
                if (!timed) {
                    startClock();
                } else if (!done && TimeUnit.NANOSECONDS.toMillis(threads.nanoTime() - sinceNanos) >= timeoutMs) {
                    failure = new StreamsException(
                            "Its call had no result after %d ms. Give the call a shorter time-out of its own, or raise %s."
                                    .formatted(timeoutMs, StreamsConfig.CONCURRENT_CALL_TIMEOUT_MS_CONFIG),
                            new TimeoutException());
                    repeats = false;
                    done = true;
                    if (thread != null) {
                        thread.interrupt();
                    }
                }
            }
        }

        /** Says whether the mapper is to be called. */
        private boolean begin() {
            ended = done || retired;
            if (!ended) {
                thread = Thread.currentThread();
                startClock();
            } else if (retired) {
                passOn();
            }
            return !ended;
        }

        private void end(@Nullable Object returned, @Nullable Throwable thrown) {
            synchronized (Caller.this) {
                thread = null;
                // An interrupt that was meant for this call must not hit the next.
                Thread.interrupted();
                if (repeats) {
                    repeats = false;
                    ready.add(this);
                    return;
                }
                ended = true;
                if (retired || (!done && thrown == null)) {
                    passOn();
                }
                if (!done) {
                    result = returned;
                    failure = thrown;
                    tookNanos = threads.nanoTime() - sinceNanos;
                    done = true;
                }
            }
        }

        /** Lets the key's next call go. */
        private void passOn() {
            passedOn = true;
            if (next != null) {
                next.previous = null;
                ready.add(next);
                next = null;
            }
        }

        private void startClock() {
            timed = true;
            sinceNanos = threads.nanoTime();
        }
    }
}
