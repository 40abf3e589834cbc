package dev.millrace.benchmarks.pass;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.SplittableRandom;

/** The input's values: a page view as 100 bytes of JSON, with each field at a fixed place. */
public final class View {
    /** Event time advances by a millisecond for this many records. */
    public static final int PER_MILLISECOND = 10;

    public static final int PAGES = 1_000;

    /** How many users a Zipf input has. */
    public static final int ZIPF_USERS = 100_000;

    private static final String TEMPLATE =
            "{\"page\":\"/items/000\",\"amount\":1000,\"session\":\"0000000000\",\"referrer\":\"/search/00000\",\"agent\":\"web\"}";
    private static final byte[] HUMAN = TEMPLATE.getBytes(US_ASCII);
    private static final byte[] BOT = TEMPLATE.replace("web", "bot").getBytes(US_ASCII);
    private static final int PAGE = TEMPLATE.indexOf("/items");
    private static final int PAGE_END = TEMPLATE.indexOf("\",\"amount");
    private static final int AMOUNT_END = TEMPLATE.indexOf(",\"session");
    private static final int SESSION_END = TEMPLATE.indexOf("\",\"referrer");
    private static final int REFERRER_END = TEMPLATE.indexOf("\",\"agent");

    private View() {}

    /** Returns a view of one of 1,000 pages. One in ten is a bot's. */
    public static byte[] random(SplittableRandom random) {
        byte[] view = (random.nextInt(10) == 0 ? BOT : HUMAN).clone();
        writeDigits(view, PAGE_END, random.nextInt(PAGES));
        writeDigits(view, AMOUNT_END, random.nextInt(1_000, 10_000));
        writeDigits(view, SESSION_END, random.nextInt(Integer.MAX_VALUE));
        writeDigits(view, REFERRER_END, random.nextInt(100_000));
        return view;
    }

    /** Returns the key of a user's views. */
    public static byte[] key(int user) {
        byte[] key = "user-00000000".getBytes(US_ASCII);
        writeDigits(key, key.length, user);
        return key;
    }

    /** Returns the key behind a prefix that all keys share. */
    public static byte[] lengthened(byte[] key, int length) {
        byte[] longer = new byte[length];
        Arrays.fill(longer, (byte) '/');
        System.arraycopy(key, 0, longer, length - key.length, key.length);
        return longer;
    }

    /** Returns the view with one more field, of random letters. */
    public static byte[] padded(byte[] view, int length, SplittableRandom random) {
        byte[] padded = new byte[length];
        random.nextBytes(padded);
        for (int i = 0; i < length; i++) {
            padded[i] = (byte) ('a' + (padded[i] & 15));
        }
        ByteBuffer.wrap(padded)
                .put(view, 0, view.length - 1)
                .put(",\"text\":\"".getBytes(US_ASCII))
                .put(length - 2, "\"}".getBytes(US_ASCII));
        return padded;
    }

    public static boolean isHuman(String view) {
        return !view.contains("\"agent\":\"bot\"");
    }

    public static String page(String view) {
        return view.substring(PAGE, PAGE_END);
    }

    /** Returns the key of the row whose number is that of the view's page. */
    public static String pageKey(String view) {
        return "user-00000" + view.substring(PAGE_END - 3, PAGE_END);
    }

    /** Returns the key of the user whose number is this much higher. */
    public static String keyAfter(String key, int distance) {
        return new String(key(user(key) + distance), US_ASCII);
    }

    public static int user(String key) {
        return Integer.parseInt(key, key.indexOf('-') + 1, key.length(), 10);
    }

    public static int amount(String view) {
        return Integer.parseInt(view, AMOUNT_END - 4, AMOUNT_END, 10);
    }

    private static void writeDigits(byte[] text, int end, int number) {
        int at = end;
        for (int rest = number; rest > 0; rest /= 10) {
            text[--at] = (byte) ('0' + rest % 10);
        }
    }
}
