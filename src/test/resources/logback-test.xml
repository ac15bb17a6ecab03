<configuration>
  <appender name="err" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder><pattern>%date{HH:mm:ss.SSS} %level %logger{0} %msg%n</pattern></encoder>
  </appender>
  <logger name="dev.heirloom" level="INFO"/>
  <root level="WARN"><appender-ref ref="err"/></root>
</configuration>
