package dev.millrace.samples.fraud;

import dev.millrace.spring.StreamsStores;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

@RestController
class CardController {
    private final StreamsStores stores;

    CardController(StreamsStores stores) {
        this.stores = stores;
    }

    /** 404 for a card that has never paid, and 503 while its store cannot answer. */
    @GetMapping("/cards/{card}")
    ResponseEntity<Activity> activity(@PathVariable String card) {
        return ResponseEntity.of(
                stores.<String, Activity>keyValue(ImpossibleTravel.STORE).get(card));
    }
}
