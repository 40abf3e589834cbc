package dev.millrace.streams.simulator;

import java.util.ArrayList;
import java.util.List;

/** Arms faults at random times. Each then waits for a worker to reach its point, so that short moments are hit too. */
final class Nemesis {

    private final Simulation run;
    private final World world;
    private final List<Armed> armed = new ArrayList<>();

    private static final class Armed {
        Fault fault;

        /** Null for a fault that spoils a call. */
        Point point;

        int chancesToSkip;
    }

    Nemesis(Simulation run) {
        this.run = run;
        this.world = run.world;
    }

    void start() {
        for (int i = 0; i < run.scenario.strikes; i++) {
            world.after(world.between(0, run.scenario.troubleMs), () -> {
                Armed next = new Armed();
                next.fault = world.pick(run.scenario.faults);
                next.point = next.fault.strikesAnywhere() ? pointFor(next.fault) : null;
                next.chancesToSkip = world.between(0, world.oneIn(3) ? 9 : 2);
                armed.add(next);
            });
        }
    }

    void calm() {
        armed.clear();
    }

    boolean spoils(Fault fault, Link link) {
        return take(fault, null, link) != null;
    }

    void visit(Point point, Host.Incarnation process) {
        Fault fault = take(null, point, process);
        if (fault == null) {
            return;
        }
        int ms = world.between(100, world.oneIn(2) ? Scenario.MAX_POLL_MS + 2_000 : 2 * Scenario.SESSION_MS);
        switch (fault) {
            case CRASH, POWER_LOSS, DISK_LOSS -> process.kill(fault);
            case FREEZE -> process.frozenUntilMs = world.milliseconds() + ms;
            case STALL -> process.block(ms);
            case CUT_OFF -> process.cutOffUntilMs = world.milliseconds() + ms;
            case COPIED_DISK -> process.copyTo(world.pick(run.hosts));
            case RESTART -> process.stop();
            case REBALANCE -> {
                world.pick(run.hosts).toggle();
                process.block(world.between(0, 400));
            }
            default -> throw new IllegalArgumentException(fault.name());
        }
    }

    /** A disk write is one step for the other threads, so nobody can stand still in it. */
    private Point pointFor(Fault fault) {
        return world.pick(run.scenario.points.stream()
                .filter(point -> fault.kills() || !point.isOnDisk())
                .toList());
    }

    private Fault take(Fault fault, Point point, Link link) {
        for (int i = 0; i < armed.size(); i++) {
            Armed next = armed.get(i);
            if ((point == null ? next.fault == fault : next.point == point) && next.chancesToSkip-- == 0) {
                armed.remove(i);
                world.count(next.fault);
                world.trace(link, "SUFFERS", next.fault, point == null ? "" : "at " + point);
                return next.fault;
            }
        }
        return null;
    }
}
