<configuration>
  <include resource="console-${TABLESTORE_SYNC_LOG_FORMAT:-text}.xml"/>
  <logger name="io.tablestoresync" level="${TABLESTORE_SYNC_LOG_LEVEL:-info}"/>
  <!-- Suppresses its warning that the API version of the CRDs is alpha. -->
  <logger name="io.fabric8.kubernetes.client.dsl.internal.VersionUsageUtils" level="ERROR"/>
  <root level="WARN">
    <appender-ref ref="console"/>
  </root>
</configuration>
