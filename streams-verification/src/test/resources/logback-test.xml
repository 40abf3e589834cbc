<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %-5level [%thread] %logger{0}: %msg%n</pattern>
    </encoder>
  </appender>
  <!-- The oracle warns of every record that it drops. -->
  <logger name="org.apache.kafka" level="ERROR"/>
  <logger name="dev.millrace" level="${millrace.log:-WARN}"/>
  <root level="WARN">
    <appender-ref ref="console"/>
  </root>
</configuration>
