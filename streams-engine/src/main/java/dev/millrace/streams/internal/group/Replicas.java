package dev.millrace.streams.internal.group;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.processor.TaskId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Chooses the processes that keep standbys: apart by their tags first, then evenly by their threads, then where a copy is. */
final class Replicas {
    private static final int NO_COPY = 2;

    private final List<Candidate> candidates;
    private final long total;
    private final long threads;

    /** For each task the active site, and then those chosen so far. */
    private final Map<TaskId, List<Candidate>> holders = new TreeMap<>();

    private final Map<TaskId, List<Candidate>> copies = new HashMap<>();

    /** A site in a form that is quick to weigh, since each is weighed for each task. */
    private static final class Candidate {
        final Site site;

        /** Equal for equal name and value. */
        final int[] tags;

        int load;

        /** For the task in hand: 0 if it follows that, 1 if it has it on disk, and otherwise {@link #NO_COPY}. */
        int coldness = NO_COPY;

        Candidate(Site site, int[] tags) {
            this.site = site;
            this.tags = tags;
        }

        int tagsSharedWith(Candidate other) {
            int shared = 0;
            for (int tag : tags) {
                for (int theirs : other.tags) {
                    shared += tag == theirs ? 1 : 0;
                }
            }
            return shared;
        }
    }

    private Replicas(Map<TaskId, Site> active, List<Site> sites, int replicas) {
        Map<Map.Entry<String, String>, Integer> numbers = new HashMap<>();
        Map<Site, Candidate> bySite = new LinkedHashMap<>();
        for (Site site : sites) {
            Candidate candidate = new Candidate(
                    site,
                    site.tags.entrySet().stream()
                            .mapToInt(tag -> numbers.computeIfAbsent(tag, key -> numbers.size()))
                            .toArray());
            bySite.put(site, candidate);
            site.lags()
                    .keySet()
                    .forEach(task -> copies.computeIfAbsent(task, key -> new ArrayList<>())
                            .add(candidate));
        }
        this.candidates = List.copyOf(bySite.values());
        this.total = (long) active.size() * replicas;
        this.threads = sites.stream().mapToLong(Site::weight).sum();
        active.forEach((task, site) -> holders.put(task, new ArrayList<>(List.of(requireNonNull(bySite.get(site))))));
    }

    /** Gives each task's standby sites, of which there are fewer than wanted if there are too few processes. */
    static Map<TaskId, List<Site>> choose(Map<TaskId, Site> active, List<Site> sites, int wanted) {
        int count = Math.min(wanted, sites.size() - 1);
        Replicas replicas = new Replicas(active, sites, count);
        // Standbys that may stay do so before any other takes their room.
        replicas.holders.forEach((task, taken) -> replicas.add(task, taken, count, true));
        replicas.holders.forEach((task, taken) -> replicas.add(task, taken, count, false));
        Map<TaskId, List<Site>> chosen = new TreeMap<>();
        replicas.holders.forEach((task, taken) -> chosen.put(
                task, taken.stream().skip(1).map(candidate -> candidate.site).toList()));
        return chosen;
    }

    private void add(TaskId task, List<Candidate> taken, int count, boolean onlyToStay) {
        List<Candidate> warm = copies.getOrDefault(task, List.of());
        warm.forEach(candidate -> candidate.coldness = candidate.site.follows(task) ? 0 : 1);
        while (taken.size() <= count && (!onlyToStay || warm.stream().anyMatch(candidate -> candidate.coldness == 0))) {
            Candidate best = best(task, taken);
            if (best == null || (onlyToStay && (best.coldness > 0 || isFull(best)))) {
                break;
            }
            taken.add(best);
            best.load++;
        }
        warm.forEach(candidate -> candidate.coldness = NO_COPY);
    }

    private @Nullable Candidate best(TaskId task, List<Candidate> taken) {
        Candidate best = null;
        double bestCost = Double.MAX_VALUE;
        for (Candidate candidate : candidates) {
            double cost = cost(candidate, taken);
            if (cost < bestCost && candidate.site.canRun(task.subtopology()) && !taken.contains(candidate)) {
                best = candidate;
                bestCost = cost;
            }
        }
        return best;
    }

    /** Each reason outweighs all that come after it. */
    private double cost(Candidate candidate, List<Candidate> taken) {
        int sharedTags = 0;
        for (int i = 0; i < taken.size(); i++) {
            sharedTags += candidate.tagsSharedWith(taken.get(i));
        }
        return 8 * sharedTags
                + (isFull(candidate) ? 4 : 0)
                + candidate.coldness
                + candidate.load / (total + 1.0) / candidate.site.weight();
    }

    private boolean isFull(Candidate candidate) {
        return candidate.load * threads >= total * candidate.site.weight();
    }
}
