package dev.millrace.benchmarks.bare;

import dev.millrace.benchmarks.pass.Job;
import dev.millrace.benchmarks.pass.Passes;
import dev.millrace.benchmarks.pass.Progress;
import dev.millrace.benchmarks.pass.Stopwatch;
import java.util.concurrent.CompletableFuture;

/** The entry point of the bare loop's JVM. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        Passes.serve(Main::start);
    }

    private static Runnable start(Job job, Progress progress, Stopwatch stopwatch) {
        Loop loop = new Loop(job, progress, stopwatch);
        CompletableFuture<Void> running = CompletableFuture.runAsync(loop, work -> new Thread(work, "loop").start())
                .whenComplete((nothing, failure) -> {
                    if (failure != null) {
                        progress.fail(failure);
                    }
                });
        return () -> {
            loop.stop();
            running.join();
        };
    }
}
