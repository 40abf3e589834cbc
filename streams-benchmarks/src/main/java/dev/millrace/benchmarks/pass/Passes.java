package dev.millrace.benchmarks.pass;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import tools.jackson.databind.json.JsonMapper;

/** The main loop of an engine's JVM: it reads a {@link Job} a line, and answers each with its {@link Cost}. */
public final class Passes {
    /** Starts an answer's line, to tell it from whatever else the JVM prints. */
    public static final String ANSWER = "cost ";

    private Passes() {}

    /** A stream-processing engine. */
    public interface Engine {
        /** Starts an application, and returns what closes it. */
        Runnable start(Job job, Progress progress, Stopwatch stopwatch);
    }

    /** Runs jobs until standard input ends or one fails, then ends the JVM. */
    public static void serve(Engine engine) {
        BufferedReader jobs = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        Thread.currentThread().setUncaughtExceptionHandler((thread, failure) -> {
            thread.getThreadGroup().uncaughtException(thread, failure);
            System.exit(1);
        });
        jobs.lines().forEach(line -> {
            Job job = JsonMapper.shared().readValue(line, Job.class);
            try {
                System.out.println(ANSWER + JsonMapper.shared().writeValueAsString(time(engine, job)));
            } catch (IOException | InterruptedException | ExecutionException | TimeoutException e) {
                throw new IllegalStateException("A pass of " + job.program() + " failed", e);
            }
        });
        System.exit(0);
    }

    private static Cost time(Engine engine, Job job)
            throws IOException, InterruptedException, ExecutionException, TimeoutException {
        Progress progress = new Progress(job.records());
        // No pass pays for the garbage of the one before.
        System.gc();
        PeakRss.reset();

        Stopwatch stopwatch = new Stopwatch();
        Runnable close = engine.start(job, progress, stopwatch);
        progress.awaitStart(stopwatch);
        progress.awaitEnd(job.limitMs());
        return stopwatch.stop(close, progress);
    }
}
