# Generated from SyncJob.java by: mvn -pl crds test -Dcrds.update
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: syncjobs.tablestoresync.io
spec:
  group: tablestoresync.io
  names:
    kind: SyncJob
    categories:
    - tablestore
    plural: syncjobs
    shortNames:
    - tsj
    singular: syncjob
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.summary.mode
      name: Mode
      priority: 0
      type: string
    - jsonPath: .status.summary.source
      name: Source
      priority: 0
      type: string
    - jsonPath: .status.summary.target
      name: Target
      priority: 0
      type: string
    - jsonPath: .status.phase
      name: Phase
      priority: 0
      type: string
    - jsonPath: .status.reason
      name: Reason
      priority: 0
      type: string
    - jsonPath: .status.progress
      name: Progress
      priority: 0
      type: string
    - jsonPath: .status.summary.rows
      name: Rows
      priority: 0
      type: string
    - jsonPath: .status.summary.rate
      name: Rate
      priority: 0
      type: string
    - jsonPath: .status.lag
      name: Lag
      priority: 0
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      priority: 0
      type: date
    - jsonPath: .status.message
      name: Message
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Copies a Tablestore table from one DataSource to another, replicates
          its changes, or compares the two.
        properties:
          spec:
            description: The desired state.
            properties:
              dependsOn:
                description: SyncJobs in this namespace that must first have succeeded,
                  been skipped or caught up.
                items:
                  type: string
                maxItems: 64
                type: array
              dryRun:
                description: 'Validate and plan without writing. The final phase is
                  Planned. Default: false.'
                type: boolean
              errorLimit:
                description: 'Limit on rejected rows. Default: no row may be rejected.'
                properties:
                  percent:
                    description: Maximum rejected rows as a percentage of rows read,
                      evaluated when the copy ends.
                    maximum: 100.0
                    minimum: 0.0
                    type: number
                  rows:
                    description: 'Maximum number of rejected rows. Default: 0.'
                    minimum: 0.0
                    type: integer
                  unlimited:
                    description: Accept any number of rejected rows.
                    type: boolean
                type: object
                x-kubernetes-validations:
                - message: set one of rows, percent and unlimited
                  rule: '(has(self.rows) ? 1 : 0) + (has(self.percent) ? 1 : 0) +
                    (has(self.unlimited) && self.unlimited ? 1 : 0) <= 1'
              fields:
                description: 'Fields to rename, convert, add or move. Default: all
                  fields are copied unchanged.'
                items:
                  properties:
                    expression:
                      description: A CEL expression, with the same variables as source.filter.
                      maxLength: 4096
                      minLength: 1
                      type: string
                    name:
                      description: Name in the target.
                      maxLength: 255
                      minLength: 1
                      type: string
                    optional:
                      description: 'Allow the source to lack the field or the tables
                        that this mapping names. Default: false, which rejects the
                        job before any write.'
                      type: boolean
                    role:
                      description: 'Role in the target. Default: the role in the source,
                        or Field for a new column.'
                      enum:
                      - Field
                      - Key
                      - Tag
                      type: string
                    sourceField:
                      description: 'Field, tag or key column of the source. Default:
                        name.'
                      maxLength: 255
                      minLength: 1
                      type: string
                    tables:
                      description: 'Patterns of the source tables that this mapping
                        applies to. Default: all.'
                      items:
                        type: string
                      maxItems: 64
                      type: array
                    type:
                      description: 'Type in the target. A lossy conversion rejects
                        the row. Default: unchanged, but String for a tag and for
                        a new key column whose type cannot be inferred.'
                      enum:
                      - Binary
                      - Boolean
                      - Double
                      - Integer
                      - String
                      type: string
                    value:
                      anyOf:
                      - type: integer
                      - type: string
                      description: 'A constant, parsed according to type: String by
                        default, Base64 for Binary. ${table} expands to the source
                        table, and ${name} to a parameter.'
                      x-kubernetes-int-or-string: true
                  required:
                  - name
                  type: object
                  x-kubernetes-validations:
                  - message: set at most one of sourceField, value and expression
                    rule: '(has(self.sourceField) ? 1 : 0) + (has(self.value) ? 1
                      : 0) + (has(self.expression) ? 1 : 0) <= 1'
                maxItems: 1100
                type: array
              initialCopy:
                description: 'Continuous jobs and Incremental schedules: begin with
                  a snapshot. If false, replication starts at window.from, startAt
                  or the current time. Default: true.'
                type: boolean
              limits:
                description: 'Rate limits for the whole job. Default: as fast as the
                  service allows.'
                properties:
                  bytesPerSecond:
                    anyOf:
                    - type: integer
                    - type: string
                    description: Maximum bytes per second read from Tablestore, such
                      as 20Mi.
                    x-kubernetes-int-or-string: true
                  requestsInFlight:
                    description: Maximum concurrent data requests. Each worker is
                      allowed at least one.
                    maximum: 2.147483647E9
                    minimum: 1.0
                    type: integer
                  rowsPerSecond:
                    description: Maximum rows per second.
                    minimum: 1.0
                    type: integer
                type: object
              mode:
                description: 'Full takes a snapshot of the table. Incremental replicates
                  the changes in a window. Continuous takes a snapshot, then replicates
                  every change. Verify only compares. Default: Full, but Incremental
                  in a schedule.'
                enum:
                - Continuous
                - Full
                - Incremental
                - Verify
                type: string
              parameters:
                additionalProperties:
                  x-kubernetes-int-or-string: true
                description: Values for ${name} in other fields. They may contain
                  DataWorks time expressions, such as $[yyyymmddhh24miss-1/24]. At
                  most 16 parameters, 32 characters per name, 128 per value, and 768
                  bytes in total once resolved.
                maxProperties: 16
                type: object
              pod:
                description: Settings of the worker pods.
                properties:
                  annotations:
                    additionalProperties:
                      type: string
                    description: Extra annotations of the pod.
                    type: object
                  labels:
                    additionalProperties:
                      type: string
                    description: Extra labels of the pod.
                    type: object
                  nodeSelector:
                    additionalProperties:
                      type: string
                    description: Node labels that the pod requires.
                    type: object
                  priorityClassName:
                    description: Priority class of the pod.
                    type: string
                  resources:
                    description: CPU and memory of the worker container.
                    properties:
                      limits:
                        description: Resource limits of the container.
                        properties:
                          cpu:
                            anyOf:
                            - type: integer
                            - type: string
                            description: Cores, such as 2 or 500m.
                            x-kubernetes-int-or-string: true
                          memory:
                            anyOf:
                            - type: integer
                            - type: string
                            description: Bytes, such as 512Mi.
                            x-kubernetes-int-or-string: true
                        type: object
                      requests:
                        description: Resources that the scheduler reserves.
                        properties:
                          cpu:
                            anyOf:
                            - type: integer
                            - type: string
                            description: Cores, such as 2 or 500m.
                            x-kubernetes-int-or-string: true
                          memory:
                            anyOf:
                            - type: integer
                            - type: string
                            description: Bytes, such as 512Mi.
                            x-kubernetes-int-or-string: true
                        type: object
                    type: object
                  serviceAccountName:
                    description: Service account of the pod. The administrator must
                      allow it.
                    type: string
                  tolerations:
                    description: Taints that the pod tolerates.
                    items:
                      properties:
                        effect:
                          description: NoSchedule, PreferNoSchedule or NoExecute.
                          type: string
                        key:
                          description: Key of the taint; empty matches all.
                          type: string
                        operator:
                          description: Equal or Exists.
                          type: string
                        tolerationSeconds:
                          description: Seconds for which a NoExecute taint is tolerated.
                          type: integer
                        value:
                          description: Value of the taint.
                          type: string
                      type: object
                    maxItems: 64
                    type: array
                type: object
              repair:
                description: 'Rewrite the missing and different rows that verification
                  finds, then verify again. Default: false.'
                type: boolean
              rerun:
                anyOf:
                - type: integer
                - type: string
                description: A new value resumes a failed run, or repeats a finished
                  one.
                x-kubernetes-int-or-string: true
              retry:
                description: Retry policy for persistent service errors.
                properties:
                  attempts:
                    description: 'Maximum attempts of a failing task, including the
                      first. Progress resets the count. Default: 3.'
                    maximum: 100.0
                    minimum: 1.0
                    type: integer
                  interval:
                    description: 'Delay between attempts, up to 7d. Default: 30s.'
                    pattern: ^([0-9]{1,9}(ms|s|m|h|d)){1,5}$
                    type: string
                type: object
              scheduledTime:
                anyOf:
                - type: integer
                - type: string
                description: 'Reference time of time expressions. Default: the first
                  start of the run.'
                x-kubernetes-int-or-string: true
              settleTime:
                description: 'Maximum delay after an end time until its changes appear
                  in the stream, up to 7d. Default: 5m.'
                pattern: ^([0-9]{1,9}(ms|s|m|h|d)){1,5}$
                type: string
              skip:
                description: 'Treat the job as complete without running it. Default:
                  false.'
                type: boolean
              source:
                description: Tables and rows to read.
                properties:
                  dataSource:
                    description: Name of the DataSource to read from.
                    maxLength: 253
                    pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                    type: string
                  filter:
                    description: 'Copy only rows for which this CEL expression is
                      true. Variables: measurement, dataSource, tags, time, key and
                      fields.'
                    maxLength: 4096
                    minLength: 1
                    type: string
                  keyRange:
                    description: 'Wide tables: copy only rows whose primary key is
                      in this range.'
                    properties:
                      from:
                        description: 'Inclusive start: a primary key prefix. Each
                          value is parsed as its column''s type (Base64 for binary).'
                        items:
                          anyOf:
                          - type: integer
                          - type: string
                          x-kubernetes-int-or-string: true
                        maxItems: 4
                        type: array
                      to:
                        description: Exclusive end, in the same format.
                        items:
                          anyOf:
                          - type: integer
                          - type: string
                          x-kubernetes-int-or-string: true
                        maxItems: 4
                        type: array
                    type: object
                  measurement:
                    description: 'Time series tables: copy only this measurement.'
                    maxLength: 128
                    minLength: 1
                    type: string
                  splitPoints:
                    description: 'Wide tables: values of the first key column at which
                      to split the snapshot. Default: by size.'
                    items:
                      anyOf:
                      - type: integer
                      - type: string
                      x-kubernetes-int-or-string: true
                    maxItems: 1000
                    type: array
                  table:
                    description: Time series or wide table to read. ${name} expands
                      to a parameter.
                    pattern: ^[A-Za-z_$][A-Za-z0-9_${}]{0,254}$
                    type: string
                  tables:
                    description: Tables to read, by pattern, instead of table.
                    properties:
                      exclude:
                        description: Patterns to exclude, in the same format.
                        items:
                          type: string
                        maxItems: 1000
                        type: array
                      include:
                        description: Table name patterns, in which * matches any text
                          and ? one character.
                        items:
                          type: string
                        maxItems: 1000
                        minItems: 1
                        type: array
                    required:
                    - include
                    type: object
                  timeRange:
                    description: Copy only points whose timestamp, or cells whose
                      version, is in this range.
                    properties:
                      from:
                        anyOf:
                        - type: integer
                        - type: string
                        description: 'Inclusive start: RFC 3339, yyyy-MM-dd, yyyy-MM-dd
                          HH:mm:ss, yyyyMMdd or yyyyMMddHHmmss. A time without an
                          offset requires timeZone. ${name} expands to a parameter.'
                        x-kubernetes-int-or-string: true
                      to:
                        anyOf:
                        - type: integer
                        - type: string
                        description: Exclusive end, in the same formats.
                        x-kubernetes-int-or-string: true
                    type: object
                required:
                - dataSource
                type: object
                x-kubernetes-validations:
                - message: set one of table and tables
                  rule: has(self.table) != has(self.tables)
              state:
                description: Location of the state table, which stores checkpoints.
                properties:
                  dataSource:
                    description: 'DataSource that contains the state table. Default:
                      the target''s.'
                    maxLength: 253
                    pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                    type: string
                  table:
                    description: 'Name of the state table. Default: tablestore_sync_state.'
                    pattern: ^[A-Za-z_][A-Za-z0-9_]{0,254}$
                    type: string
                type: object
              stopAt:
                anyOf:
                - type: integer
                - type: string
                description: 'Continuous: replicate the changes written before this
                  time, then finish. May be set on a running job.'
                x-kubernetes-int-or-string: true
              suspend:
                description: 'Stop the pods and keep the checkpoints. Default: false.'
                type: boolean
              target:
                description: Table to write, and write options.
                properties:
                  allow:
                    description: Kinds of data loss to accept. Any other kind rejects
                      the job before the first write.
                    items:
                      enum:
                      - ExtraRows
                      - KeyCollisions
                      - NewVersions
                      - OverwritePrimary
                      - PartialReplace
                      - RowDeletes
                      - ShorterRetention
                      - UnencryptedTarget
                      - WritesAfterStop
                      type: string
                    maxItems: 16
                    type: array
                  changeLog:
                    description: Also append every change read from the stream to
                      this wide table. Supports the same placeholders as table.
                    maxLength: 255
                    minLength: 1
                    type: string
                  create:
                    description: 'Options of a table that the run creates. Default:
                      those of the source.'
                    properties:
                      maxVersions:
                        description: 'Wide tables: maximum versions of each cell.'
                        maximum: 2.147483647E9
                        minimum: 1.0
                        type: integer
                      timeToLive:
                        anyOf:
                        - type: integer
                        - type: string
                        description: Data retention, such as 90d; at least 1d, or
                          -1 for no expiry.
                        x-kubernetes-int-or-string: true
                    type: object
                  createIfMissing:
                    description: 'Create a missing table with the source''s schema.
                      Default: true.'
                    type: boolean
                  dataSource:
                    description: Name of the DataSource to write to.
                    maxLength: 253
                    pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                    type: string
                  rename:
                    description: Replacements applied to ${table}, in order.
                    items:
                      properties:
                        from:
                          description: A regular expression.
                          maxLength: 255
                          minLength: 1
                          type: string
                        to:
                          description: Replacement for each match. $1 expands to its
                            first group.
                          maxLength: 255
                          type: string
                      required:
                      - from
                      - to
                      type: object
                    maxItems: 64
                    type: array
                  table:
                    description: 'Table to write. ${table}, ${instance} and ${dataSource}
                      expand to those of the source, and ${name} to a parameter. Default:
                      ${table}.'
                    maxLength: 255
                    minLength: 1
                    type: string
                  writeMode:
                    description: Upsert, the default, overwrites each row by key.
                      Merge keeps the target's other columns, and InsertOnly its existing
                      rows; both require wide tables. Replace truncates the target
                      first.
                    enum:
                    - InsertOnly
                    - Merge
                    - Replace
                    - Upsert
                    type: string
                required:
                - dataSource
                type: object
              timeZone:
                description: Time zone of time expressions and of times without an
                  offset, such as Asia/Shanghai.
                maxLength: 64
                type: string
              timeout:
                description: Fail the run after this duration, such as 2h. Time spent
                  suspended does not count.
                pattern: ^([0-9]{1,9}(ms|s|m|h|d)){1,5}$
                type: string
              typeMappings:
                description: Type conversions for every field of a type, unless its
                  item in fields sets a type.
                items:
                  properties:
                    from:
                      description: Type in the source.
                      enum:
                      - Binary
                      - Boolean
                      - Double
                      - Integer
                      - String
                      type: string
                    to:
                      description: Type in the target.
                      enum:
                      - Binary
                      - Boolean
                      - Double
                      - Integer
                      - String
                      type: string
                  required:
                  - from
                  - to
                  type: object
                maxItems: 5
                type: array
              unlistedFields:
                description: 'Whether to keep or drop source fields that are not listed
                  in fields. Default: Keep.'
                enum:
                - Drop
                - Keep
                type: string
              verify:
                description: 'Compare target and source after the copy. Default: false.'
                type: boolean
              window:
                description: 'Incremental: replicate the changes whose write time
                  is in this range, regardless of point timestamps.'
                properties:
                  from:
                    anyOf:
                    - type: integer
                    - type: string
                    description: 'Inclusive start: RFC 3339, yyyy-MM-dd, yyyy-MM-dd
                      HH:mm:ss, yyyyMMdd or yyyyMMddHHmmss. A time without an offset
                      requires timeZone. ${name} expands to a parameter.'
                    x-kubernetes-int-or-string: true
                  to:
                    anyOf:
                    - type: integer
                    - type: string
                    description: Exclusive end, in the same formats.
                    x-kubernetes-int-or-string: true
                type: object
              workers:
                description: 'Number of worker pods. Default: 1.'
                maximum: 64.0
                minimum: 1.0
                type: integer
            required:
            - source
            - target
            type: object
            x-kubernetes-validations:
            - message: 'repair needs mode: Verify or verify: true'
              rule: '!has(self.repair) || !self.repair || (has(self.mode) && self.mode
                == ''Verify'') || (has(self.verify) && self.verify)'
            - message: 'stopAt needs mode: Continuous'
              rule: '!has(self.stopAt) || (has(self.mode) && self.mode == ''Continuous'')'
          status:
            default:
              observedGeneration: -1
            description: The state that the operator last observed.
            properties:
              completionTime:
                description: When the run ended, by Tablestore's clock.
                type: string
              conditions:
                description: Ready is always present; Reconciling, Stalled, Complete,
                  Failed, Finished and RetentionLow only while they are true.
                items:
                  properties:
                    lastTransitionTime:
                      description: When the status last changed.
                      type: string
                    message:
                      description: Human-readable description of the condition.
                      type: string
                    observedGeneration:
                      description: Generation of the spec that this condition describes.
                      type: integer
                    reason:
                      description: Reason code of the condition.
                      type: string
                    status:
                      description: True, False or Unknown.
                      type: string
                    type:
                      description: Ready, Reconciling, Stalled, Complete, Failed,
                        Finished or RetentionLow.
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              jobName:
                description: Name of the run's Job.
                type: string
              lag:
                description: Replication lag, such as 1s, while changes are replicated.
                type: string
              message:
                description: Human-readable description of the phase.
                type: string
              observedGeneration:
                description: Generation of the spec that this status describes.
                type: integer
              parameters:
                additionalProperties:
                  type: string
                description: Parameter values of the run.
                type: object
              phase:
                description: Phase of the run.
                enum:
                - Failed
                - Pending
                - Planned
                - Running
                - Skipped
                - Succeeded
                - Suspended
                type: string
              progress:
                description: Percentage of the work completed, such as 42%.
                type: string
              reason:
                description: Reason code of the phase.
                type: string
              retention:
                description: Determines when the stored stream offset expires.
                properties:
                  readThrough:
                    description: Write time of the oldest change that is still needed.
                    type: string
                  seconds:
                    description: Retention period of the stream.
                    type: integer
                type: object
              rows:
                description: Row counts, summed over all workers.
                properties:
                  expired:
                    description: Rows older than the target's time to live.
                    type: integer
                  filtered:
                    description: Rows read but excluded by a filter.
                    type: integer
                  kept:
                    description: Rows not written because the target's existing row
                      was kept.
                    type: integer
                  read:
                    description: 'Rows read from the source: the sum of the other
                      counts.'
                    type: integer
                  rejected:
                    description: Rows that the target rejected. tablestore-sync rejects
                      lists them.
                    type: integer
                  written:
                    description: Rows that the target acknowledged.
                    type: integer
                type: object
              rowsPerSecond:
                description: Recent throughput, while the run is in progress.
                type: integer
              run:
                description: The operator's internal record of the run. Not a stable
                  interface.
                properties:
                  order:
                    description: Parameters of the run.
                    properties:
                      copy:
                        description: Hash of the fields that define the copy.
                        type: string
                      dryRun:
                        description: Whether the run is a dry run.
                        type: boolean
                      instances:
                        additionalProperties:
                          type: string
                        description: Instance name of each DataSource.
                        type: object
                      rerun:
                        description: The value of spec.rerun.
                        type: string
                      spec:
                        description: Hash of the spec, excluding suspend, skip and
                          dependsOn.
                        type: string
                      target:
                        description: Target table, if it is known before a worker
                          starts.
                        type: string
                      verify:
                        description: Whether the run verifies.
                        type: boolean
                    type: object
                  outcome:
                    description: Result of the run, once it has finished.
                    properties:
                      message:
                        description: Human-readable description of the result.
                        type: string
                      phase:
                        description: Succeeded, Skipped, Planned or Failed.
                        enum:
                        - Failed
                        - Pending
                        - Planned
                        - Running
                        - Skipped
                        - Succeeded
                        - Suspended
                        type: string
                      reason:
                        description: Reason code of the result.
                        type: string
                      time:
                        description: Completion time, by Tablestore's clock if a worker
                          reported it.
                        type: string
                    type: object
                  started:
                    description: Whether a worker has reported progress in phase Running.
                    type: boolean
                  unreachableSince:
                    description: Start of the outage during which no worker has reached
                      Tablestore.
                    type: string
                type: object
              startTime:
                description: When the run started, by Tablestore's clock.
                type: string
              summary:
                description: Values of the kubectl get columns.
                properties:
                  mode:
                    description: spec.mode, or its default.
                    type: string
                  rate:
                    description: Rows per second, such as 310k/s.
                    type: string
                  rows:
                    description: Rows read, such as 8.4M.
                    type: string
                  source:
                    description: Source DataSource and table.
                    type: string
                  target:
                    description: Target DataSource and table.
                    type: string
                type: object
              syncedThrough:
                description: Once the run has succeeded, the write time up to which
                  it copied.
                type: string
              tableCounts:
                description: Number of tables of source.tables in each phase.
                properties:
                  dropped:
                    description: Tables deleted from the source. Their targets are
                      not modified.
                    type: integer
                  failed:
                    description: Tables that failed.
                    type: integer
                  pending:
                    description: Tables that are queued, waiting for another job,
                      or stopped.
                    type: integer
                  planned:
                    description: Tables that passed the checks of a dry run.
                    type: integer
                  running:
                    description: Tables being copied, replicated or verified.
                    type: integer
                  skipped:
                    description: Tables with nothing to do.
                    type: integer
                  succeeded:
                    description: Tables that succeeded.
                    type: integer
                  total:
                    description: 'Tables selected: the sum of the other counts.'
                    type: integer
                type: object
              tables:
                description: Up to 50 tables of the run, those with errors first.
                items:
                  properties:
                    created:
                      description: Whether the run created the target.
                      type: boolean
                    lag:
                      description: Replication lag, while changes are replicated.
                      type: string
                    message:
                      description: Human-readable description, if the table has failed
                        or waits for another job.
                      type: string
                    notes:
                      description: Features of the source that were not copied to
                        the target.
                      items:
                        type: string
                      type: array
                    phase:
                      description: Phase of this table, in a job with source.tables.
                      enum:
                      - Failed
                      - Pending
                      - Planned
                      - Running
                      - Skipped
                      - Succeeded
                      - Suspended
                      type: string
                    plan:
                      description: In a dry run, what a run would do.
                      properties:
                        action:
                          description: 'Action on the target: Create, Write, Replace
                            or Compare.'
                          type: string
                        columns:
                          description: The target's key columns, then the fields in
                            the spec or in the sampled rows.
                          items:
                            properties:
                              from:
                                description: The source's column, the constant or
                                  the expression, unless it is copied by name.
                                type: string
                              name:
                                description: Name in the target.
                                type: string
                              role:
                                description: Key, Tag or Field.
                                type: string
                              sourceType:
                                description: Type in the source, if it is converted.
                                type: string
                              type:
                                description: Type in the target, if known from the
                                  spec, the table or the sampled rows.
                                type: string
                            type: object
                          type: array
                        kind:
                          description: TimeSeries or Wide.
                          type: string
                        omittedColumns:
                          description: Columns omitted because of the size limit.
                            tablestore-sync plan shows them all.
                          type: integer
                      type: object
                    reason:
                      description: Reason code of the phase, unless the table succeeded.
                      type: string
                    rejected:
                      description: Rows rejected.
                      type: integer
                    replaced:
                      description: Whether the run emptied the target, by dropping
                        it and creating it again.
                      type: boolean
                    rows:
                      description: Rows read, in a job with source.tables.
                      type: integer
                    series:
                      description: Series whose metadata was copied.
                      type: integer
                    source:
                      description: Source table.
                      type: string
                    target:
                      description: Target table.
                      type: string
                  type: object
                type: array
              verification:
                description: Result of comparing source and target.
                properties:
                  changed:
                    description: Rows that differ only because the source changed
                      after the end of the copy.
                    type: integer
                  different:
                    description: Rows whose values differ.
                    type: integer
                  extra:
                    description: Target rows that are not in the source.
                    type: integer
                  missing:
                    description: Source rows that are missing from the target.
                    type: integer
                  repaired:
                    description: Rows rewritten by repair before the last check.
                    type: integer
                type: object
              window:
                description: Range of write times that the run covers.
                properties:
                  from:
                    description: Start, included.
                    type: string
                  requestedTo:
                    description: The requested end, if the run continued past it to
                      avoid overwriting newer data.
                    type: string
                  to:
                    description: End, excluded.
                    type: string
                type: object
            type: object
        required:
        - spec
        type: object
        x-kubernetes-validations:
        - message: 'initialCopy needs mode: Continuous, or an Incremental SyncSchedule'
          rule: '!has(self.spec.initialCopy) || (has(self.spec.mode) && self.spec.mode
            == ''Continuous'')'
        - message: 'window needs mode: Incremental'
          rule: '!has(self.spec.window) || (has(self.spec.mode) && self.spec.mode
            in [''Incremental'', ''Continuous''])'
        - message: 'mode: Incremental needs window.from and window.to'
          rule: '!has(self.spec.mode) || self.spec.mode != ''Incremental'' || (has(self.spec.window)
            && has(self.spec.window.from) && has(self.spec.window.to))'
        - message: 'mode: Continuous takes only window.from, with initialCopy: false;
            end it with stopAt'
          rule: '!has(self.spec.mode) || self.spec.mode != ''Continuous'' || !has(self.spec.window)
            || (has(self.spec.window.from) && !has(self.spec.window.to) && has(self.spec.initialCopy)
            && !self.spec.initialCopy)'
    served: true
    storage: true
    subresources:
      status: {}
