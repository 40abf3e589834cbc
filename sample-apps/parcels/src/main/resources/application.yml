spring:
  application.name: parcels
parcels:
  forget-after: 7d
  report-every: 1m
streams:
  call-timeout: 2s
  idle-advance: 2s
  errors.policy: dead-letter
  serdes:
    key: string
    topics:
      scans: { value: "json:dev.millrace.samples.parcels.Scan" }
      region-reports: { value: "json:dev.millrace.samples.parcels.RegionReport" }
management.endpoints.web.exposure.include: health,metrics,streams,streamsui

---
# What ./demo runs: a broker of its own, and nothing that another machine can reach.
spring.config.activate.on-profile: demo
streams.dev-broker.enabled: true
parcels:
  forget-after: 15s
  report-every: 4s
server.address: 127.0.0.1
management.endpoint.health.show-details: always
spring.kafka.consumer:
  auto-offset-reset: earliest
  isolation-level: read-committed
spring.kafka.producer.value-serializer: org.springframework.kafka.support.serializer.JacksonJsonSerializer
# An idempotent producer can get stuck on a topic that was created a moment ago.
spring.kafka.producer.properties.enable.idempotence: false
