spring:
  application.name: fraud-alerts

streams:
  errors.policy: dead-letter
  serdes:
    key: string
    topics:
      payments: { value: "json:dev.millrace.samples.fraud.Payment" }
      cards: { value: "json:dev.millrace.samples.fraud.Card" }
      fraud-alerts: { value: "json:dev.millrace.samples.fraud.Alert" }
    stores:
      activity: { value: "json:dev.millrace.samples.fraud.Activity" }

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
