package dev.millrace.verification.faults;

import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Queue;
import java.util.Set;

/**
 * What one application owes for its input, and what it has delivered. It knows nothing of the engine. A wrong result
 * throws at once, and a lost one stays owed. Any thread may call it.
 */
final class Ledger {
    private final boolean exactlyOnce;
    private final Queue<Debt> debts = new ArrayDeque<>();
    private final Set<String> facts = new HashSet<>();
    private final Set<String> undelivered = new HashSet<>();
    private final Map<String, Tally> tallies = new HashMap<>();
    private final Map<String, Long> numbers = new HashMap<>();
    private long settled;
    private long results;
    private long repeats;

    /** A result that must come once, or with a size, a tally that must hold all of its first orders at once. */
    private record Debt(String what, int size) {}

    private static final class Tally {
        int ordered;
        int complete;
        BigInteger last = BigInteger.ZERO;
    }

    Ledger(boolean exactlyOnce) {
        this.exactlyOnce = exactlyOnce;
    }

    synchronized void ordered(Order order) {
        owe("number/c" + order.customer() + " " + order.id() + " " + Order.regionOf(order.customer()));
        oweTally("total/c" + order.customer());
        oweTally("window/c" + order.customer() + "@" + order.windowStart());
    }

    synchronized void paid(Order order) {
        owe("paid/" + order.id() + " " + order.value() + " " + order.payment());
    }

    synchronized void take(String key, String value) {
        results++;
        if (key.startsWith("paid/")) {
            deliver(key + " " + value);
        } else if (key.startsWith("number/")) {
            int space = value.lastIndexOf(' ');
            deliver(key + " " + value.substring(0, space));
            long number = Long.parseLong(value.substring(space + 1));
            long last = numbers.getOrDefault(key, 0L);
            require(!exactlyOnce || number == last + 1, key + " goes from " + last + " to " + number);
            numbers.put(key, number);
        } else {
            takeTally(key, value);
        }
    }

    /** How many results the input so far calls for. */
    synchronized long owed() {
        return settled + debts.size();
    }

    /** How many of those have come, from the first on, without a gap. */
    synchronized long settled() {
        while (!debts.isEmpty() && isSettled(debts.element())) {
            debts.remove();
            settled++;
        }
        return settled;
    }

    synchronized long results() {
        return results;
    }

    synchronized long repeats() {
        return repeats;
    }

    @Override
    public synchronized String toString() {
        return "%s: %d results, %d repeats, still owed %d %s"
                .formatted(
                        exactlyOnce ? "exactly-once" : "at-least-once",
                        results,
                        repeats,
                        debts.stream().filter(debt -> !isSettled(debt)).count(),
                        debts.stream()
                                .filter(debt -> !isSettled(debt))
                                .limit(8)
                                .map(this::describe)
                                .toList());
    }

    private String describe(Debt debt) {
        return debt.size() == 0
                ? debt.what()
                : "%s with %d orders, last seen as %s"
                        .formatted(
                                debt.what(),
                                debt.size(),
                                tallies.get(debt.what()).last.toString(2));
    }

    private boolean isSettled(Debt debt) {
        return debt.size() == 0 ? !undelivered.contains(debt.what()) : tallies.get(debt.what()).complete >= debt.size();
    }

    private void owe(String fact) {
        facts.add(fact);
        undelivered.add(fact);
        debts.add(new Debt(fact, 0));
    }

    private void oweTally(String key) {
        debts.add(new Debt(key, ++tallies.computeIfAbsent(key, absent -> new Tally()).ordered));
    }

    private void deliver(String fact) {
        require(facts.contains(fact), "No input calls for " + fact);
        if (!undelivered.remove(fact)) {
            require(!exactlyOnce, fact + " came twice");
            repeats++;
        }
    }

    private void takeTally(String key, String value) {
        int space = value.indexOf(' ');
        int count = Integer.parseInt(value.substring(0, space));
        BigInteger orders = new BigInteger(value.substring(space + 1), 16);
        Tally tally = tallies.get(key);
        require(tally != null && orders.bitLength() <= tally.ordered, "No input calls for " + key + " " + value);
        if (exactlyOnce) {
            require(count == orders.bitCount(), key + " counts " + count + " for " + orders.bitCount() + " orders");
            require(tally.last.andNot(orders).signum() == 0, key + " has lost an order");
            require(!orders.equals(tally.last), key + " " + value + " came twice");
        }
        tally.last = orders;
        tally.complete = Math.max(tally.complete, orders.not().getLowestSetBit());
    }

    private void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new AssertionError((exactlyOnce ? "exactly-once: " : "at-least-once: ") + otherwise);
        }
    }
}
