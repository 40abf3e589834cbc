package dev.millrace.streams.internal.plan;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a plan would do to the state that earlier versions have left, and the edits that would keep it. It does no I/O. */
public final class Upgrade {
    private final Plan plan;
    private final List<Asset> assets;
    private final List<Loss> losses = new ArrayList<>();

    /** Each new asset's predecessor. */
    private final Map<Asset, Asset> predecessors = new HashMap<>();

    /** What earlier versions had and the last one has not, by id. Its topics may still be there. */
    private final Map<String, Asset> retired = new LinkedHashMap<>();

    /**
     * What becomes of an old asset's contents, if it has any.
     *
     * @param dropped whether the plan has nothing in its place, and nothing under its name
     */
    public record Loss(Asset asset, String fate, boolean dropped) {}

    /**
     * Compares the plan with the last version.
     *
     * @param earlier the versions before that, newest first, whose topics may still be there
     */
    public Upgrade(Plan plan, Inventory last, List<Inventory> earlier) {
        this.plan = plan;
        this.assets = Inventory.of(plan).assets();
        Pairing pairing = new Pairing(last.assets(), assets, this::isGenerated);
        Set<String> seen = last.assets().stream().map(Asset::id).collect(Collectors.toCollection(HashSet::new));
        // One that the last version has under another name was given up, and cannot come back as something added.
        List<Asset> missing = new ArrayList<>();
        for (Inventory version : earlier) {
            Pairing since = new Pairing(version.assets(), last.assets(), asset -> Asset.looksGenerated(asset.name()));
            for (Asset old : version.assets()) {
                if (seen.add(old.id())) {
                    retired.put(old.id(), old);
                    if (since.successorOf(old) == null) {
                        missing.add(old);
                    }
                }
            }
        }
        last.assets().forEach(old -> judge(old, pairing.successorOf(old), pairing.added()));

        // An instance of an old version may have been the last to start, and a generated name can come round again.
        Pairing returns = new Pairing(missing, pairing.added(), this::isGenerated);
        for (Asset old : retired.values()) {
            Asset now = returns.successorOf(old);
            boolean nameIsBack =
                    pairing.added().stream().anyMatch(added -> added.id().equals(old.id()));
            if (nameIsBack || (now != null && isGenerated(now))) {
                judge(old, now, missing.contains(old) ? returns.added() : List.of());
            }
        }
    }

    /** What would be lost if every old asset had contents. */
    public List<Loss> losses() {
        return losses;
    }

    /** Whether going back to this plan only leaves behind what a later version added for its own results. */
    public boolean isAddition(Loss loss) {
        return loss.dropped()
                && (!loss.asset().isTopic() || Collections.disjoint(loss.asset().below(), new Survey(plan).ends()));
    }

    /** Lists these of the losses, and then the edits that bring the old names back. */
    public String explain(List<Loss> real) {
        StringBuilder text = new StringBuilder();
        real.forEach(loss -> text.append("- The %s %s\n".formatted(loss.asset().id(), loss.fate())));
        // Naming one renumbers those after it, so all need their names at once.
        if (real.stream().anyMatch(loss -> assets.stream().anyMatch(now -> wasRenamed(now, loss.asset())))) {
            text.append("To keep the old names, make all of these edits:\n");
            assets.stream()
                    .map(this::editFor)
                    .filter(Objects::nonNull)
                    .distinct()
                    .forEach(text::append);
        }
        return text.toString();
    }

    private boolean wasRenamed(Asset now, Asset old) {
        return old.equals(predecessors.get(now)) && !now.name().equals(old.name());
    }

    private void judge(Asset old, @Nullable Asset now, List<Asset> candidates) {
        if (now != null) {
            predecessors.put(now, old);
        }
        String fate = now == null ? fateOfDropped(old, candidates) : fateOf(old, now);
        Asset heir = assets.stream()
                .filter(other -> other.id().equals(old.id()) && !other.equals(now) && other.medium() == old.medium())
                .findFirst()
                .orElse(null);
        if (fate == null) {
            return;
        }
        if (heir != null && old.medium() != Asset.Medium.INPUT) {
            fate += " Its name now belongs to the %s, which would read its contents unless it gets a name of its own."
                    .formatted(describe(heir));
        }
        losses.add(new Loss(old, fate, now == null && heir == null));
    }

    private @Nullable String fateOfDropped(Asset old, List<Asset> added) {
        if (old.medium() == Asset.Medium.INPUT || old.medium() == Asset.Medium.MEMORY) {
            return null;
        }
        String whose = old.kind().isEmpty() ? "" : "of the %s ".formatted(old.kind());
        String hints = added.stream()
                .filter(now -> old.kind().isEmpty() ? old.stem().equals(now.stem()) : old.isKindOf(now))
                .map(now -> " If it is the %s, %s.".formatted(describe(now), instruction(now, old)))
                .collect(Collectors.joining());
        return whose + (old.isTopic() ? "is gone, with its unread records." : "is gone, with its state.") + hints;
    }

    private @Nullable String fateOf(Asset old, Asset now) {
        if (old.medium() == Asset.Medium.MEMORY) {
            return null;
        } else if (now.medium() == Asset.Medium.INPUT) {
            return old.medium() == Asset.Medium.INPUT || old.isKindOf(now)
                    ? null
                    : "was written by another kind of operator (%s). The %s is restored from its source topic instead."
                            .formatted(old.kind(), describe(now));
        } else if (old.medium() != now.medium()) {
            return "of the %s would start empty, since %s"
                    .formatted(
                            describe(now),
                            switch (old.medium()) {
                                case INPUT ->
                                    "it was restored from its source topic. Set topology.optimization as it was.";
                                case DISK -> "its only copy is on disk. Keep it persistent, with logging off.";
                                default -> "its logging is now off. Turn that on again.";
                            });
        } else if (!old.name().equals(now.name())) {
            return "of the %s is now \"%s\", so %s."
                    .formatted(
                            describe(now),
                            now.name(),
                            old.isTopic()
                                    ? "its unread records would be left behind"
                                    : retired.containsKey(now.id())
                                            ? "it would go on from what an earlier version left under that name, if anything"
                                            : "it would start empty");
        } else if (!old.isKindOf(now)) {
            return "was written by another kind of operator (%s). The %s would read its contents unless it gets a name of its own."
                    .formatted(old.kind(), describe(now));
        } else if (old.subtopology() != now.subtopology()) {
            return "of the %s has logging off and would start empty, since it has moved from sub-topology %d to %d. Declare the sources in their old order, and new ones last."
                    .formatted(describe(now), old.subtopology(), now.subtopology());
        }
        return null;
    }

    private @Nullable String editFor(Asset now) {
        Asset old = predecessors.get(now);
        Role role = roleOf(now);
        if (old == null) {
            return role != null && mayMeetAnOldName(now, role)
                    ? "- At %s, give the new %s a name of its own.\n".formatted(role.origin(), now.kind())
                    : null;
        }
        if ((old.name().equals(now.name()) && !isGenerated(now)) || followsItsStore(old, role)) {
            return null;
        }
        return "- %s%s.\n"
                .formatted(
                        role == null ? "For the " + now.id() + ", " : "At " + role.origin() + ", ",
                        instruction(now, old));
    }

    /** Whether the numbering could give an added asset a name that another is to get back. */
    private boolean mayMeetAnOldName(Asset added, Role role) {
        return role.generated()
                && role.namesake() == null
                && predecessors.values().stream().anyMatch(old -> old.stem().equals(added.stem()));
    }

    /** Whether the topic gets its name back along with the store that it is named after. */
    private boolean followsItsStore(Asset old, @Nullable Role role) {
        return role != null
                && predecessors.entrySet().stream()
                        .anyMatch(pair -> pair.getKey().name().equals(role.namesake())
                                && old.name().equals(pair.getValue().name() + "-repartition"));
    }

    private String instruction(Asset now, Asset old) {
        Role role = roleOf(now);
        return requireNonNullElse(
                role == null ? null : role.edit().apply(old.name()), "bring back the name of the " + old.id());
    }

    private String describe(Asset now) {
        Role role = roleOf(now);
        return role == null ? now.kind() : now.kind() + " at " + role.origin();
    }

    private boolean isGenerated(Asset now) {
        Role role = roleOf(now);
        return role != null && role.generated();
    }

    private @Nullable Role roleOf(Asset now) {
        if (!now.isTopic()) {
            return plan.storeRoles().get(now.name());
        }
        return plan.repartitionTopics().values().stream()
                .filter(topic -> topic.shortName().equals(now.name()))
                .map(RepartitionTopic::role)
                .findFirst()
                .orElse(null);
    }
}
