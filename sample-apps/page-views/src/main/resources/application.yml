spring:
  application.name: page-views

page-views.alert-above: 500

streams:
  serdes:
    key: string
    topics:
      page-views: { value: "json:dev.millrace.samples.pageviews.PageView" }
      page-traffic-sums: { value: "json:dev.millrace.samples.pageviews.PageTraffic" }
      page-alerts: { value: "json:dev.millrace.samples.pageviews.PageTraffic" }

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
