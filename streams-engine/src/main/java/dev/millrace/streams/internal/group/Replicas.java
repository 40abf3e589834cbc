package dev.millrace.streams.internal.group;

import dev.millrace.streams.processor.TaskId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Chooses the processes that keep standbys: apart by their tags first, then evenly by their threads, then where a copy is. */
final class Replicas {
    private final List<Site> sites;
    private final long total;
    private final long threads;
    private final Map<Site, Integer> loads = new HashMap<>();

    /** For each task the active site, and then those chosen so far. */
    private final Map<TaskId, List<Site>> holders = new TreeMap<>();

    private Replicas(Map<TaskId, Site> active, List<Site> sites, int replicas) {
        this.sites = sites;
        this.total = (long) active.size() * replicas;
        this.threads = sites.stream().mapToLong(Site::weight).sum();
        active.forEach((task, site) -> holders.put(task, new ArrayList<>(List.of(site))));
    }

    /** Gives each task's standby sites, of which there are fewer than wanted if there are too few processes. */
    static Map<TaskId, List<Site>> choose(Map<TaskId, Site> active, List<Site> sites, int wanted) {
        int count = Math.min(wanted, sites.size() - 1);
        Replicas replicas = new Replicas(active, sites, count);
        // Standbys that may stay do so before any other takes their room.
        replicas.holders.forEach((task, taken) ->
                replicas.add(task, taken, count, site -> site.follows(task) && !replicas.isFull(site)));
        replicas.holders.forEach((task, taken) -> replicas.add(task, taken, count, site -> true));
        replicas.holders.values().forEach(taken -> taken.remove(0));
        return replicas.holders;
    }

    private void add(TaskId task, List<Site> taken, int count, Predicate<Site> acceptable) {
        while (taken.size() <= count) {
            Site best = null;
            double bestCost = Double.MAX_VALUE;
            for (Site site : sites) {
                double cost = site.canRun(task.subtopology()) && !taken.contains(site)
                        ? cost(task, site, taken)
                        : Double.MAX_VALUE;
                if (cost < bestCost) {
                    best = site;
                    bestCost = cost;
                }
            }
            if (best == null || !acceptable.test(best)) {
                return;
            }
            taken.add(best);
            loads.merge(best, 1, Integer::sum);
        }
    }

    /** Each reason outweighs all that come after it. */
    private double cost(TaskId task, Site site, List<Site> taken) {
        int sharedTags = 0;
        for (Site other : taken) {
            for (Map.Entry<String, String> tag : site.tags.entrySet()) {
                sharedTags += tag.getValue().equals(other.tags.get(tag.getKey())) ? 1 : 0;
            }
        }
        int coldness = !site.lags().containsKey(task) ? 2 : site.follows(task) ? 0 : 1;
        double load = loads.getOrDefault(site, 0) / (total + 1.0) / site.weight();
        return 8 * sharedTags + (isFull(site) ? 4 : 0) + coldness + load;
    }

    private boolean isFull(Site site) {
        return loads.getOrDefault(site, 0) * threads >= total * site.weight();
    }
}
