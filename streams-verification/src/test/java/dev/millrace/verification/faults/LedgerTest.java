package dev.millrace.verification.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The long runs' audit notices each kind of wrong output. */
class LedgerTest {
    private static final List<String> RIGHT =
            List.of("number/c8=0 r1 1", "number/c8=1 r1 2", "total/c8=2 3", "window/c8@0=2 3", "paid/1=1 c8 1 1 $1");

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anyLostResultStaysOwed(boolean exactlyOnce) {
        Ledger whole = after(exactlyOnce, RIGHT);
        assertThat(whole.settled()).isEqualTo(whole.owed());
        for (String lost : RIGHT.subList(exactlyOnce ? 1 : 0, RIGHT.size())) {
            List<String> rest = new ArrayList<>(RIGHT);
            rest.remove(lost);
            Ledger ledger = after(exactlyOnce, rest);
            assertThat(ledger.settled()).as(lost).isLessThan(ledger.owed());
        }
    }

    @Test
    void onlyAtLeastOnceMayRepeat() {
        for (String repeated : RIGHT) {
            List<String> output = new ArrayList<>(RIGHT);
            output.add(repeated);
            assertThatThrownBy(() -> after(true, output)).hasMessageContaining("came twice");
            assertThat(after(false, output).settled()).isEqualTo(7);
        }
    }

    @Test
    void aRepeatDoesNotHideAForgottenOrder() {
        List<String> output = new ArrayList<>(RIGHT);
        output.remove("total/c8=2 3");
        output.addAll(List.of("total/c8=1 1", "total/c8=2 2"));
        Ledger ledger = after(false, output);
        assertThat(ledger.settled()).isLessThan(ledger.owed());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            number/c8=0 r1 1;number/c8=1 r1 3 | goes from 1 to 3
            number/c8=0 r1 1;number/c8=1 r1 1 | goes from 1 to 1
            number/c8=0 null 1                | No input calls for
            paid/0=0 c8 0 0 $0                | No input calls for
            total/c8=3 7                      | No input calls for
            total/c8=3 3                      | counts 3 for 2 orders
            total/c8=1 1;total/c8=1 2         | has lost an order
            """)
    void aWrongResultThrows(String output, String message) {
        assertThatThrownBy(() -> after(true, List.of(output.split(";")))).hasMessageContaining(message);
    }

    private static Ledger after(boolean exactlyOnce, List<String> output) {
        Ledger ledger = new Ledger(exactlyOnce);
        Order second = new Order(1, 8, 5, 1, 1);
        ledger.ordered(new Order(0, 8, 0, 0, 0));
        ledger.ordered(second);
        ledger.paid(second);
        output.stream().map(result -> result.split("=")).forEach(result -> ledger.take(result[0], result[1]));
        return ledger;
    }
}
