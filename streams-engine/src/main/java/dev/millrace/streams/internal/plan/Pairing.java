package dev.millrace.streams.internal.plan;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Works out which asset of a new version each of an old version has become. A name that the user gave decides. A generated
 * one counts for less than the asset's place, since an edit can hand it on to the next operator.
 */
final class Pairing {
    private final List<Asset> olds;
    private final List<Asset> news;
    private final Map<Asset, Asset> successors = new HashMap<>();

    Pairing(List<Asset> before, List<Asset> after, Predicate<Asset> isGenerated) {
        this.olds = new ArrayList<>(before);
        this.news = new ArrayList<>(after);
        byName((old, now) -> !isGenerated.test(now));
        if (before.stream().anyMatch(old -> old.kind().isEmpty())) {
            // Of topics alone, only the numbers tell the order of declaration.
            olds.sort(Comparator.comparing(Asset::name));
            news.sort(Comparator.comparing(Asset::name));
            byPlace(asset ->
                    asset.medium() == Asset.Medium.DISK || asset.medium() == Asset.Medium.MEMORY ? null : asset.stem());
        } else {
            byPlace(asset -> asset.below().isEmpty()
                    ? null
                    : List.of(asset.kind(), asset.sources(), asset.depth(), asset.below()));
            byPlace(asset -> List.of(asset.kind(), asset.sources(), asset.depth()));
            byPlace(asset -> List.of(asset.kind(), asset.sources()));
            byPlace(asset -> asset.below().isEmpty() ? null : List.of(asset.kind(), asset.below()));
        }
        byName((old, now) -> old.isKindOf(now) && old.isNear(now));
    }

    @Nullable
    Asset successorOf(Asset old) {
        return successors.get(old);
    }

    /** The new assets that stand for no old one. */
    List<Asset> added() {
        return news;
    }

    private void byName(BiPredicate<Asset, Asset> fits) {
        byName(List.copyOf(olds), List.copyOf(news), fits);
    }

    private void byName(List<Asset> before, List<Asset> after, BiPredicate<Asset, Asset> fits) {
        for (Asset old : before) {
            after.stream()
                    .filter(now -> now.id().equals(old.id()) && fits.test(old, now))
                    .findFirst()
                    .ifPresent(now -> pair(old, now));
        }
    }

    /** Where a place has as many assets as it had, but other names, they have kept their order. Otherwise the names tell. */
    private void byPlace(Function<Asset, @Nullable Object> place) {
        Map<Object, List<Asset>> candidates = grouped(news, place);
        grouped(olds, place).forEach((key, before) -> {
            List<Asset> after = candidates.getOrDefault(key, List.of());
            if (before.size() == after.size() && !idsOf(before).equals(idsOf(after))) {
                IntStream.range(0, before.size()).forEach(i -> pair(before.get(i), after.get(i)));
            } else {
                byName(before, after, (old, now) -> true);
            }
        });
    }

    private static Set<String> idsOf(List<Asset> assets) {
        return assets.stream().map(Asset::id).collect(Collectors.toSet());
    }

    private void pair(Asset old, Asset now) {
        successors.put(old, now);
        olds.remove(old);
        news.remove(now);
    }

    private static Map<Object, List<Asset>> grouped(List<Asset> assets, Function<Asset, @Nullable Object> place) {
        Map<Object, List<Asset>> groups = new LinkedHashMap<>();
        for (Asset asset : assets) {
            Object key = place.apply(asset);
            if (key != null) {
                groups.computeIfAbsent(key, absent -> new ArrayList<>()).add(asset);
            }
        }
        return groups;
    }
}
