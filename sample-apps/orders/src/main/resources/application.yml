spring:
  application.name: orders

orders.large-from-cents: 100000

streams:
  serdes:
    key: string
    topics:
      orders: { value: "json:dev.millrace.samples.orders.Order" }
      customers: { value: "json:dev.millrace.samples.orders.Customer" }
      large-orders: { value: "json:dev.millrace.samples.orders.Order" }
      enriched-orders: { value: "json:dev.millrace.samples.orders.EnrichedOrder" }
      product-counts: { value: "json:dev.millrace.samples.orders.ProductCount" }
      customer-totals: { value: long }
    stores:
      cents-by-customer: { value: long }

management.endpoints.web.exposure.include: health,metrics,streams,streamsui

---
# What ./demo runs: a broker of its own, and nothing that another machine can reach.
spring.config.activate.on-profile: demo
streams.dev-broker.enabled: true
server.address: 127.0.0.1
management.endpoint.health.show-details: always
spring.kafka.consumer:
  auto-offset-reset: earliest
  isolation-level: read-committed
spring.kafka.producer.value-serializer: org.springframework.kafka.support.serializer.JacksonJsonSerializer
# An idempotent producer can get stuck on a topic that was created a moment ago.
spring.kafka.producer.properties.enable.idempotence: false
