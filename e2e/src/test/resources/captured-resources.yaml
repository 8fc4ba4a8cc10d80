# Captured from a cluster. e2e/run writes a new capture to target/captured-resources.yaml.
DataSource/Failed/AuthenticationFailed:
  apiVersion: "tablestoresync.io/v1alpha1"
  kind: "DataSource"
  metadata:
    generation: 1
    name: "db"
  spec:
    credentials:
      secretRef:
        name: "keys"
    endpoint: "http://tablestore-emulator.tablestore-sync.svc:9400"
    instance: "unknown"
  status:
    conditions:
    - lastTransitionTime: "2027-01-04T14:56:47Z"
      message: "DataSource db: there is no instance unknown at http://tablestore-emulator.tablestore-sync.svc:9400. Check instance and region."
      observedGeneration: 1
      reason: "AuthenticationFailed"
      status: "False"
      type: "Ready"
    - lastTransitionTime: "2027-01-04T14:59:17Z"
      message: "DataSource db: there is no instance unknown at http://tablestore-emulator.tablestore-sync.svc:9400. Check instance and region."
      observedGeneration: 1
      reason: "AuthenticationFailed"
      status: "True"
      type: "Stalled"
    endpoint: "http://tablestore-emulator.tablestore-sync.svc:9400"
    jobName: "db-7968b5657d"
    message: "DataSource db: there is no instance unknown at http://tablestore-emulator.tablestore-sync.svc:9400. Check instance and region."
    observedGeneration: 1
    phase: "Failed"
    probes:
      failures: 1
      lastResultTime: "2027-01-04T14:59:17Z"
      spec: "c9b58d0ee104fc16"
    reason: "AuthenticationFailed"
DataSource/Pending/EndpointNotAllowed:
  apiVersion: "tablestoresync.io/v1alpha1"
  kind: "DataSource"
  metadata:
    generation: 3
    name: "db"
  spec:
    credentials:
      secretRef:
        name: "keys"
    endpoint: "https://elsewhere.invalid"
    instance: "source"
  status:
    conditions:
    - lastTransitionTime: "2027-01-04T15:00:14Z"
      message: "DataSource 'db': https://elsewhere.invalid is not allowed. Correct it, or have it added to the chart's allowedEndpoints."
      observedGeneration: 3
      reason: "EndpointNotAllowed"
      status: "False"
      type: "Ready"
    - lastTransitionTime: "2027-01-04T15:00:14Z"
      message: "DataSource 'db': https://elsewhere.invalid is not allowed. Correct it, or have it added to the chart's allowedEndpoints."
      observedGeneration: 3
      reason: "EndpointNotAllowed"
      status: "True"
      type: "Stalled"
    endpoint: "https://elsewhere.invalid"
    message: "DataSource 'db': https://elsewhere.invalid is not allowed. Correct it, or have it added to the chart's allowedEndpoints."
    observedGeneration: 3
    phase: "Pending"
    probes:
      failures: 0
      spec: "7d2ad0b8f24bc9e7"
    reason: "EndpointNotAllowed"
DataSource/Pending/Probing:
  apiVersion: "tablestoresync.io/v1alpha1"
  kind: "DataSource"
  metadata:
    generation: 1
    name: "db"
  spec:
    credentials:
      secretRef:
        name: "keys"
    endpoint: "http://tablestore-emulator.tablestore-sync.svc:9400"
    instance: "unknown"
  status:
    conditions:
    - lastTransitionTime: "2027-01-04T14:56:47Z"
      message: "A pod is testing the connection."
      observedGeneration: 1
      reason: "Probing"
      status: "False"
      type: "Ready"
    - lastTransitionTime: "2027-01-04T14:56:47Z"
      message: "A pod is testing the connection."
      observedGeneration: 1
      reason: "Probing"
      status: "True"
      type: "Reconciling"
    endpoint: "http://tablestore-emulator.tablestore-sync.svc:9400"
    jobName: "db-7968b5657d"
    message: "A pod is testing the connection."
    observedGeneration: 1
    phase: "Pending"
    probes:
      failures: 0
      spec: "c9b58d0ee104fc16"
    reason: "Probing"
DataSource/Succeeded/Connected:
  apiVersion: "tablestoresync.io/v1alpha1"
  kind: "DataSource"
  metadata:
    generation: 1
    name: "source"
  spec:
    credentials:
      secretRef:
        name: "keys"
    endpoint: "http://tablestore-emulator.tablestore-sync.svc:9400"
    instance: "source"
  status:
    conditions:
    - lastTransitionTime: "2027-01-04T14:59:07Z"
      message: "Instance source accepts the access key."
      observedGeneration: 1
      reason: "Connected"
      status: "True"
      type: "Ready"
    endpoint: "http://tablestore-emulator.tablestore-sync.svc:9400"
    jobName: "source-110847d8cc"
    message: "Instance source accepts the access key."
    observedGeneration: 1
    phase: "Succeeded"
    probes:
      failures: 0
      lastResultTime: "2027-01-04T14:59:07Z"
      spec: "9fbc96e0e661df3a"
    reason: "Connected"
DataSource/new:
  apiVersion: "tablestoresync.io/v1alpha1"
  kind: "DataSource"
  metadata:
    generation: 1
    name: "source"
  spec:
    credentials:
      secretRef:
        name: "keys"
    endpoint: "http://127.0.0.1:9"
    instance: "source"
  status:
    observedGeneration: -1
SyncJob/Failed/TableNotFound:
  apiVersion: "tablestoresync.io/v1alpha1"
  kind: "SyncJob"
  metadata:
    generation: 1
    name: "optional"
  spec:
    source:
      dataSource: "source"
      table: "no_such_table"
    target:
      dataSource: "target"
      table: "copy_81ecaa7b"
  status:
    completionTime: "2027-01-04T14:11:35Z"
    conditions:
    - lastTransitionTime: "2027-01-04T14:11:11Z"
      message: "DataSource source: instance source has no time series table no_such_table. Check source.table; letter case matters."
      observedGeneration: 1
      reason: "TableNotFound"
      status: "False"
      type: "Ready"
    - lastTransitionTime: "2027-01-04T14:11:35Z"
      message: "DataSource source: instance source has no time series table no_such_table. Check source.table; letter case matters."
      observedGeneration: 1
      reason: "TableNotFound"
      status: "True"
      type: "Stalled"
    - lastTransitionTime: "2027-01-04T14:11:35Z"
      message: "DataSource source: instance source has no time series table no_such_table. Check source.table; letter case matters."
      observedGeneration: 1
      reason: "TableNotFound"
      status: "True"
      type: "Failed"
    jobName: "optional-008b3b79b3"
    message: "DataSource source: instance source has no time series table no_such_table. Check source.table; letter case matters."
    observedGeneration: 1
    phase: "Failed"
    reason: "TableNotFound"
    run:
      order:
        copy: "v1-72d77ff7de654697a6dd"
        dryRun: false
        instances:
          source: "source"
          target: "target"
        rerun: ""
        spec: "c07dddc56406e7fe"
        target: "copy_81ecaa7b"
        verify: false
      outcome:
        message: "DataSource source: instance source has no time series table no_such_table. Check source.table; letter case matters."
        phase: "Failed"
        reason: "TableNotFound"
        time: "2027-01-04T14:11:35Z"
      started: false
    summary:
      mode: "Full"
      source: "source/no_such_table"
      target: "target/copy_81ecaa7b"
SyncJob/Pending/DependencyFailed:
  apiVersion: "tablestoresync.io/v1alpha1"
  kind: "SyncJob"
  metadata:
    generation: 1
    name: "last"
  spec:
    dependsOn:
    - "load"
    - "optional"
    mode: "Verify"
    source:
      dataSource: "source"
      table: "thousand"
    target:
      dataSource: "target"
      table: "copy_81ecaa7b"
  status:
    conditions:
    - lastTransitionTime: "2027-01-04T14:11:10Z"
      message: "Held by SyncJob 'optional' (TableNotFound). Correct that, or set its spec.skip."
      observedGeneration: 1
      reason: "DependencyFailed"
      status: "False"
      type: "Ready"
    - lastTransitionTime: "2027-01-04T14:11:35Z"
      message: "Held by SyncJob 'optional' (TableNotFound). Correct that, or set its spec.skip."
      observedGeneration: 1
      reason: "DependencyFailed"
      status: "True"
      type: "Stalled"
    message: "Held by SyncJob 'optional' (TableNotFound). Correct that, or set its spec.skip."
    observedGeneration: 1
    phase: "Pending"
    reason: "DependencyFailed"
    summary:
      mode: "Verify"
      source: "source/thousand"
      target: "target/copy_81ecaa7b"
SyncJob/Pending/InvalidSpec:
  apiVersion: "tablestoresync.io/v1alpha1"
  kind: "SyncJob"
  metadata:
    generation: 1
    name: "invalid"
  spec:
    source:
      dataSource: "source"
      table: "thousand"
    target:
      dataSource: "target"
      table: "copy_90388424"
    timeZone: "Mars"
  status:
    conditions:
    - lastTransitionTime: "2027-01-04T14:26:09Z"
      message: "spec.timeZone: 'Mars' is not a time zone; write it like Asia/Shanghai or UTC"
      observedGeneration: 1
      reason: "InvalidSpec"
      status: "False"
      type: "Ready"
    - lastTransitionTime: "2027-01-04T14:26:09Z"
      message: "spec.timeZone: 'Mars' is not a time zone; write it like Asia/Shanghai or UTC"
      observedGeneration: 1
      reason: "InvalidSpec"
      status: "True"
      type: "Stalled"
    message: "spec.timeZone: 'Mars' is not a time zone; write it like Asia/Shanghai or UTC"
    observedGeneration: 1
    phase: "Pending"
    reason: "InvalidSpec"
    summary:
      mode: "Full"
      source: "source/thousand"
      target: "target/copy_90388424"
SyncJob/Pending/SecretNotFound:
  apiVersion: "tablestoresync.io/v1alpha1"
  kind: "SyncJob"
  metadata:
    generation: 1
    name: "run"
  spec:
    source:
      dataSource: "source"
      table: "thousand"
    target:
      dataSource: "target"
      table: "copy_6db3b7ab"
  status:
    conditions:
    - lastTransitionTime: "2027-01-04T15:00:16Z"
      message: "Waiting for Secret 'keys'. Once it exists, the pod starts within about two minutes."
      observedGeneration: 1
      reason: "SecretNotFound"
      status: "False"
      type: "Ready"
    - lastTransitionTime: "2027-01-04T15:00:16Z"
      message: "Waiting for Secret 'keys'. Once it exists, the pod starts within about two minutes."
      observedGeneration: 1
      reason: "SecretNotFound"
      status: "True"
      type: "Reconciling"
    jobName: "run-2da2254e9a"
    message: "Waiting for Secret 'keys'. Once it exists, the pod starts within about two minutes."
    observedGeneration: 1
    phase: "Pending"
    reason: "SecretNotFound"
    run:
      order:
        copy: "v1-a91010cd4738deed4577"
        dryRun: false
        instances:
          source: "source"
          target: "target"
        rerun: ""
        spec: "8a9eeed307af616c"
        target: "copy_6db3b7ab"
        verify: false
      started: false
    summary:
      mode: "Full"
      source: "source/thousand"
      target: "target/copy_6db3b7ab"
SyncJob/Pending/WaitingForDependency:
  apiVersion: "tablestoresync.io/v1alpha1"
  kind: "SyncJob"
  metadata:
    generation: 1
    name: "last"
  spec:
    dependsOn:
    - "load"
    - "optional"
    mode: "Verify"
    source:
      dataSource: "source"
      table: "thousand"
    target:
      dataSource: "target"
      table: "copy_81ecaa7b"
  status:
    conditions:
    - lastTransitionTime: "2027-01-04T14:11:10Z"
      message: "Waiting for SyncJob 'load', 'optional'."
      observedGeneration: 1
      reason: "WaitingForDependency"
      status: "False"
      type: "Ready"
    - lastTransitionTime: "2027-01-04T14:11:12Z"
      message: "Waiting for SyncJob 'load', 'optional'."
      observedGeneration: 1
      reason: "WaitingForDependency"
      status: "True"
      type: "Reconciling"
    message: "Waiting for SyncJob 'load', 'optional'."
    observedGeneration: 1
    phase: "Pending"
    reason: "WaitingForDependency"
    summary:
      mode: "Verify"
      source: "source/thousand"
      target: "target/copy_81ecaa7b"
SyncJob/Planned/Planned:
  apiVersion: "tablestoresync.io/v1alpha1"
  kind: "SyncJob"
  metadata:
    generation: 1
    name: "move"
  spec:
    dryRun: true
    mode: "Continuous"
    settleTime: "2s"
    source:
      dataSource: "source"
      tables:
        exclude:
        - "*_tmp"
        include:
        - "dev_copy_6435f80c_*"
    target:
      dataSource: "target"
      rename:
      - from: "^dev_"
        to: "prd_"
    workers: 2
  status:
    completionTime: "2027-01-04T14:59:23Z"
    conditions:
    - lastTransitionTime: "2027-01-04T14:59:23Z"
      message: "Checked 20 tables, and wrote nothing. A run would create 20 and replace 0."
      observedGeneration: 1
      reason: "Planned"
      status: "True"
      type: "Ready"
    - lastTransitionTime: "2027-01-04T14:59:23Z"
      message: "Checked 20 tables, and wrote nothing. A run would create 20 and replace 0."
      observedGeneration: 1
      reason: "Planned"
      status: "True"
      type: "Complete"
    jobName: "move-d981bba211"
    message: "Checked 20 tables, and wrote nothing. A run would create 20 and replace 0."
    observedGeneration: 1
    phase: "Planned"
    reason: "Planned"
    run:
      order:
        copy: "v1-c5ebd8827d64624c1a13"
        dryRun: true
        instances:
          source: "source"
          target: "target"
        rerun: ""
        spec: "371cc4c94a844623"
        verify: false
      outcome:
        message: "Checked 20 tables, and wrote nothing. A run would create 20 and replace 0."
        phase: "Planned"
        reason: "Planned"
        time: "2027-01-04T14:59:23Z"
      started: false
    summary:
      mode: "Continuous"
      source: "source/20 tables"
      target: "target/*"
    tableCounts:
      dropped: 0
      failed: 0
      pending: 0
      planned: 20
      running: 0
      skipped: 0
      succeeded: 0
      total: 20
    tables:
    - phase: "Planned"
      plan:
        action: "Create"
        columns:
        - name: "_m_name"
          role: "Key"
          type: "String"
        - name: "_data_source"
          role: "Key"
          type: "String"
        - name: "_tags"
          role: "Key"
          type: "String"
        - name: "_time"
          role: "Key"
          type: "Integer"
        - name: "os"
          role: "Tag"
          type: "String"
        - name: "rack"
          role: "Tag"
          type: "String"
        - name: "region"
          role: "Tag"
          type: "String"
        - name: "busy"
          role: "Field"
          type: "Boolean"
        - name: "jobs"
          role: "Field"
          type: "Integer"
        - name: "load"
          role: "Field"
          type: "Double"
        - name: "note"
          role: "Field"
          type: "String"
        - name: "trace"
          role: "Field"
          type: "Binary"
        kind: "TimeSeries"
      source: "dev_copy_6435f80c_series0"
      target: "prd_copy_6435f80c_series0"
    - phase: "Planned"
      plan:
        action: "Create"
        columns:
        - name: "_m_name"
          role: "Key"
          type: "String"
        - name: "_data_source"
          role: "Key"
          type: "String"
        - name: "_tags"
          role: "Key"
          type: "String"
        - name: "_time"
          role: "Key"
          type: "Integer"
        - name: "os"
          role: "Tag"
          type: "String"
        - name: "rack"
          role: "Tag"
          type: "String"
        - name: "region"
          role: "Tag"
          type: "String"
        - name: "busy"
          role: "Field"
          type: "Boolean"
        - name: "jobs"
          role: "Field"
          type: "Integer"
        - name: "load"
          role: "Field"
          type: "Double"
        - name: "note"
          role: "Field"
          type: "String"
        - name: "trace"
          role: "Field"
          type: "Binary"
        kind: "TimeSeries"
      source: "dev_copy_6435f80c_series1"
      target: "prd_copy_6435f80c_series1"
    - phase: "Planned"
      plan:
        action: "Create"
        columns:
        - name: "_m_name"
          role: "Key"
          type: "String"
        - name: "_data_source"
          role: "Key"
          type: "String"
        - name: "_tags"
          role: "Key"
          type: "String"
        - name: "_time"
          role: "Key"
          type: "Integer"
        - name: "os"
          role: "Tag"
          type: "String"
        - name: "rack"
          role: "Tag"
          type: "String"
        - name: "region"
          role: "Tag"
          type: "String"
        - name: "busy"
          role: "Field"
          type: "Boolean"
        - name: "jobs"
          role: "Field"
          type: "Integer"
        - name: "load"
          role: "Field"
          type: "Double"
        - name: "note"
          role: "Field"
          type: "String"
        - name: "trace"
          role: "Field"
          type: "Binary"
        kind: "TimeSeries"
      source: "dev_copy_6435f80c_series2"
      target: "prd_copy_6435f80c_series2"
    - phase: "Planned"
      plan:
        action: "Create"
        kind: "TimeSeries"
        omittedColumns: 12
      source: "dev_copy_6435f80c_series3"
      target: "prd_copy_6435f80c_series3"
    - phase: "Planned"
      plan:
        action: "Create"
        kind: "TimeSeries"
        omittedColumns: 12
      source: "dev_copy_6435f80c_series4"
      target: "prd_copy_6435f80c_series4"
    - phase: "Planned"
      plan:
        action: "Create"
        kind: "TimeSeries"
        omittedColumns: 12
      source: "dev_copy_6435f80c_series5"
      target: "prd_copy_6435f80c_series5"
    - phase: "Planned"
      plan:
        action: "Create"
        kind: "TimeSeries"
        omittedColumns: 12
      source: "dev_copy_6435f80c_series6"
      target: "prd_copy_6435f80c_series6"
    - phase: "Planned"
      plan:
        action: "Create"
        kind: "TimeSeries"
        omittedColumns: 12
      source: "dev_copy_6435f80c_series7"
      target: "prd_copy_6435f80c_series7"
    - phase: "Planned"
      plan:
        action: "Create"
        kind: "TimeSeries"
        omittedColumns: 12
      source: "dev_copy_6435f80c_series8"
      target: "prd_copy_6435f80c_series8"
    - phase: "Planned"
      plan:
        action: "Create"
        kind: "TimeSeries"
        omittedColumns: 12
      source: "dev_copy_6435f80c_series9"
      target: "prd_copy_6435f80c_series9"
    - phase: "Planned"
      plan:
        action: "Create"
        kind: "Wide"
        omittedColumns: 8
      source: "dev_copy_6435f80c_wide0"
      target: "prd_copy_6435f80c_wide0"
    - phase: "Planned"
      plan:
        action: "Create"
        kind: "Wide"
        omittedColumns: 8
      source: "dev_copy_6435f80c_wide1"
      target: "prd_copy_6435f80c_wide1"
    - phase: "Planned"
      plan:
        action: "Create"
        kind: "Wide"
        omittedColumns: 8
      source: "dev_copy_6435f80c_wide2"
      target: "prd_copy_6435f80c_wide2"
    window:
      from: "2027-01-04T14:58:54Z"
SyncJob/Running/CaughtUp:
  apiVersion: "tablestoresync.io/v1alpha1"
  kind: "SyncJob"
  metadata:
    generation: 2
    name: "move"
  spec:
    dryRun: false
    mode: "Continuous"
    settleTime: "2s"
    source:
      dataSource: "source"
      tables:
        exclude:
        - "*_tmp"
        include:
        - "dev_copy_6435f80c_*"
    target:
      dataSource: "target"
      rename:
      - from: "^dev_"
        to: "prd_"
    workers: 2
  status:
    conditions:
    - lastTransitionTime: "2027-01-04T15:00:43Z"
      message: "Following: 20 tables from source to target."
      observedGeneration: 2
      reason: "CaughtUp"
      status: "True"
      type: "Ready"
    jobName: "move-005d91b674"
    lag: "9s"
    message: "Following: 20 tables from source to target."
    observedGeneration: 2
    phase: "Running"
    reason: "CaughtUp"
    retention:
      readThrough: "2027-01-04T15:00:34Z"
      seconds: 86400
    rows:
      expired: 0
      filtered: 0
      kept: 0
      read: 46445
      rejected: 0
      written: 46445
    rowsPerSecond: 4374
    run:
      order:
        copy: "v1-c5ebd8827d64624c1a13"
        dryRun: false
        instances:
          source: "source"
          target: "target"
        rerun: ""
        spec: "4af295a5a51f19d5"
        verify: false
      started: true
    startTime: "2027-01-04T15:00:09Z"
    summary:
      mode: "Continuous"
      rate: "4.3k/s"
      rows: "46k"
      source: "source/20 tables"
      target: "target/*"
    tableCounts:
      dropped: 0
      failed: 0
      pending: 0
      planned: 0
      running: 20
      skipped: 0
      succeeded: 0
      total: 20
    tables:
    - created: true
      lag: "0s"
      phase: "Running"
      reason: "CaughtUp"
      rows: 12788
      series: 1001
      source: "dev_copy_6435f80c_series0"
      target: "prd_copy_6435f80c_series0"
    - created: true
      lag: "0s"
      phase: "Running"
      reason: "CaughtUp"
      rows: 11879
      series: 1001
      source: "dev_copy_6435f80c_series1"
      target: "prd_copy_6435f80c_series1"
    - created: true
      lag: "0s"
      phase: "Running"
      reason: "CaughtUp"
      rows: 400
      series: 1
      source: "dev_copy_6435f80c_series2"
      target: "prd_copy_6435f80c_series2"
    - created: true
      lag: "0s"
      phase: "Running"
      reason: "CaughtUp"
      rows: 400
      series: 1
      source: "dev_copy_6435f80c_series3"
      target: "prd_copy_6435f80c_series3"
    - created: true
      lag: "0s"
      phase: "Running"
      reason: "CaughtUp"
      rows: 400
      series: 1
      source: "dev_copy_6435f80c_series4"
      target: "prd_copy_6435f80c_series4"
    - created: true
      lag: "0s"
      phase: "Running"
      reason: "CaughtUp"
      rows: 400
      series: 1
      source: "dev_copy_6435f80c_series5"
      target: "prd_copy_6435f80c_series5"
    - created: true
      lag: "0s"
      phase: "Running"
      reason: "CaughtUp"
      rows: 400
      series: 1
      source: "dev_copy_6435f80c_series6"
      target: "prd_copy_6435f80c_series6"
    - created: true
      lag: "0s"
      phase: "Running"
      reason: "CaughtUp"
      rows: 400
      series: 1
      source: "dev_copy_6435f80c_series7"
      target: "prd_copy_6435f80c_series7"
    - created: true
      lag: "0s"
      phase: "Running"
      reason: "CaughtUp"
      rows: 400
      series: 1
      source: "dev_copy_6435f80c_series8"
      target: "prd_copy_6435f80c_series8"
    - created: true
      lag: "0s"
      phase: "Running"
      reason: "CaughtUp"
      rows: 400
      series: 1
      source: "dev_copy_6435f80c_series9"
      target: "prd_copy_6435f80c_series9"
    - created: true
      lag: "1s"
      phase: "Running"
      reason: "CaughtUp"
      rows: 8235
      source: "dev_copy_6435f80c_wide0"
      target: "prd_copy_6435f80c_wide0"
    - created: true
      lag: "9s"
      phase: "Running"
      reason: "CaughtUp"
      rows: 7143
      source: "dev_copy_6435f80c_wide1"
      target: "prd_copy_6435f80c_wide1"
    - created: true
      lag: "0s"
      phase: "Running"
      reason: "CaughtUp"
      rows: 400
      source: "dev_copy_6435f80c_wide2"
      target: "prd_copy_6435f80c_wide2"
    - created: true
      lag: "0s"
      phase: "Running"
      reason: "CaughtUp"
      rows: 400
      source: "dev_copy_6435f80c_wide3"
      target: "prd_copy_6435f80c_wide3"
    - created: true
      lag: "0s"
      phase: "Running"
      reason: "CaughtUp"
      rows: 400
      source: "dev_copy_6435f80c_wide4"
      target: "prd_copy_6435f80c_wide4"
    - created: true
      lag: "0s"
      phase: "Running"
      reason: "CaughtUp"
      rows: 400
      source: "dev_copy_6435f80c_wide5"
      target: "prd_copy_6435f80c_wide5"
    - created: true
      lag: "0s"
      phase: "Running"
      reason: "CaughtUp"
      rows: 400
      source: "dev_copy_6435f80c_wide6"
      target: "prd_copy_6435f80c_wide6"
    - created: true
      lag: "0s"
      phase: "Running"
      reason: "CaughtUp"
      rows: 400
      source: "dev_copy_6435f80c_wide7"
      target: "prd_copy_6435f80c_wide7"
    - created: true
      lag: "0s"
      phase: "Running"
      reason: "CaughtUp"
      rows: 400
      source: "dev_copy_6435f80c_wide8"
      target: "prd_copy_6435f80c_wide8"
    - created: true
      lag: "0s"
      phase: "Running"
      reason: "CaughtUp"
      rows: 400
      source: "dev_copy_6435f80c_wide9"
      target: "prd_copy_6435f80c_wide9"
    window:
      from: "2027-01-04T15:00:13Z"
SyncJob/Running/Copying:
  apiVersion: "tablestoresync.io/v1alpha1"
  kind: "SyncJob"
  metadata:
    generation: 1
    name: "full"
  spec:
    errorLimit:
      rows: 0
    fields:
    - name: "note"
      type: "String"
    - name: "busy"
      type: "Boolean"
    - name: "jobs"
      type: "Integer"
    - name: "load"
      type: "Double"
    source:
      dataSource: "my-source"
      table: "cpu"
    target:
      dataSource: "my-target"
      table: "cpu_full"
    unlistedFields: "Drop"
  status:
    conditions:
    - lastTransitionTime: "2027-01-04T14:57:01Z"
      message: "Copying: my-source/cpu to my-target/cpu_full."
      observedGeneration: 1
      reason: "Copying"
      status: "False"
      type: "Ready"
    - lastTransitionTime: "2027-01-04T14:57:01Z"
      message: "Copying: my-source/cpu to my-target/cpu_full."
      observedGeneration: 1
      reason: "Copying"
      status: "True"
      type: "Reconciling"
    jobName: "full-c91dc77d17"
    message: "Copying: my-source/cpu to my-target/cpu_full."
    observedGeneration: 1
    phase: "Running"
    progress: "64%"
    reason: "Copying"
    rows:
      expired: 0
      filtered: 0
      kept: 0
      read: 4000
      rejected: 0
      written: 4000
    rowsPerSecond: 770
    run:
      order:
        copy: "v1-a563b963512470e33d32"
        dryRun: false
        instances:
          my-source: "source"
          my-target: "target"
        rerun: ""
        spec: "31a07e952e9c5558"
        target: "cpu_full"
        verify: false
      started: true
    startTime: "2027-01-04T14:58:19Z"
    summary:
      mode: "Full"
      rate: "770/s"
      rows: "4k"
      source: "my-source/cpu"
      target: "my-target/cpu_full"
    tables:
    - created: true
      series: 10
      source: "cpu"
      target: "cpu_full"
SyncJob/Running/TableFailed:
  apiVersion: "tablestoresync.io/v1alpha1"
  kind: "SyncJob"
  metadata:
    generation: 1
    name: "run"
  spec:
    mode: "Continuous"
    source:
      dataSource: "source"
      tables:
        include:
        - "part_copy_921b835e_*"
    target:
      dataSource: "target"
  status:
    conditions:
    - lastTransitionTime: "2027-01-04T14:59:42Z"
      message: "Following: 2 tables from source to target. 1 of 2 tables failed. part_copy_921b835e_bad: target/part_copy_921b835e_bad cannot be created: its name, or that of one of its indexes, belongs to an index or to another kind of table. Choose another target.table."
      observedGeneration: 1
      reason: "TableFailed"
      status: "False"
      type: "Ready"
    - lastTransitionTime: "2027-01-04T14:59:42Z"
      message: "Following: 2 tables from source to target. 1 of 2 tables failed. part_copy_921b835e_bad: target/part_copy_921b835e_bad cannot be created: its name, or that of one of its indexes, belongs to an index or to another kind of table. Choose another target.table."
      observedGeneration: 1
      reason: "TableFailed"
      status: "True"
      type: "Reconciling"
    jobName: "run-34c4c345f1"
    message: "Following: 2 tables from source to target. 1 of 2 tables failed. part_copy_921b835e_bad: target/part_copy_921b835e_bad cannot be created: its name, or that of one of its indexes, belongs to an index or to another kind of table. Choose another target.table."
    observedGeneration: 1
    phase: "Running"
    progress: "72%"
    reason: "TableFailed"
    retention:
      readThrough: "2027-01-04T15:00:13Z"
      seconds: 86400
    rows:
      expired: 0
      filtered: 0
      kept: 0
      read: 0
      rejected: 0
      written: 0
    rowsPerSecond: 0
    run:
      order:
        copy: "v1-5fe958a72fa3bce5f521"
        dryRun: false
        instances:
          source: "source"
          target: "target"
        rerun: ""
        spec: "949f7743b49d45af"
        verify: false
      started: true
    startTime: "2027-01-04T15:00:09Z"
    summary:
      mode: "Continuous"
      rate: "0/s"
      rows: "0"
      source: "source/2 tables"
      target: "target/*"
    tableCounts:
      dropped: 0
      failed: 1
      pending: 0
      planned: 0
      running: 1
      skipped: 0
      succeeded: 0
      total: 2
    tables:
    - message: "target/part_copy_921b835e_bad cannot be created: its name, or that of one of its indexes, belongs to an index or to another kind of table. Choose another target.table."
      phase: "Failed"
      reason: "RequestRefused"
      source: "part_copy_921b835e_bad"
      target: "part_copy_921b835e_bad"
    - created: true
      phase: "Running"
      reason: "Copying"
      series: 1
      source: "part_copy_921b835e_good"
      target: "part_copy_921b835e_good"
    window:
      from: "2027-01-04T15:00:13Z"
SyncJob/Skipped/Skipped:
  apiVersion: "tablestoresync.io/v1alpha1"
  kind: "SyncJob"
  metadata:
    generation: 2
    name: "optional"
  spec:
    skip: true
    source:
      dataSource: "source"
      table: "no_such_table"
    target:
      dataSource: "target"
      table: "copy_81ecaa7b"
  status:
    conditions:
    - lastTransitionTime: "2027-01-04T14:11:48Z"
      message: "It counts as done while spec.skip is true."
      observedGeneration: 2
      reason: "Skipped"
      status: "True"
      type: "Ready"
    - lastTransitionTime: "2027-01-04T14:11:48Z"
      message: "It counts as done while spec.skip is true."
      observedGeneration: 2
      reason: "Skipped"
      status: "True"
      type: "Complete"
    jobName: "optional-008b3b79b3"
    message: "It counts as done while spec.skip is true."
    observedGeneration: 2
    phase: "Skipped"
    reason: "Skipped"
    run:
      order:
        copy: "v1-72d77ff7de654697a6dd"
        dryRun: false
        instances:
          source: "source"
          target: "target"
        rerun: ""
        spec: "c07dddc56406e7fe"
        target: "copy_81ecaa7b"
        verify: false
      outcome:
        message: "DataSource source: instance source has no time series table no_such_table. Check source.table; letter case matters."
        phase: "Failed"
        reason: "TableNotFound"
        time: "2027-01-04T14:11:35Z"
      started: false
    summary:
      mode: "Full"
      source: "source/no_such_table"
      target: "target/copy_81ecaa7b"
SyncJob/Succeeded/Completed:
  apiVersion: "tablestoresync.io/v1alpha1"
  kind: "SyncJob"
  metadata:
    generation: 1
    name: "full"
  spec:
    errorLimit:
      rows: 0
    fields:
    - name: "note"
      type: "String"
    - name: "busy"
      type: "Boolean"
    - name: "jobs"
      type: "Integer"
    - name: "load"
      type: "Double"
    source:
      dataSource: "my-source"
      table: "cpu"
    target:
      dataSource: "my-target"
      table: "cpu_full"
    unlistedFields: "Drop"
  status:
    completionTime: "2027-01-04T14:59:19Z"
    conditions:
    - lastTransitionTime: "2027-01-04T14:59:21Z"
      message: "Copied 10000 rows from my-source/cpu to my-target/cpu_full."
      observedGeneration: 1
      reason: "Completed"
      status: "True"
      type: "Ready"
    - lastTransitionTime: "2027-01-04T14:59:21Z"
      message: "Copied 10000 rows from my-source/cpu to my-target/cpu_full."
      observedGeneration: 1
      reason: "Completed"
      status: "True"
      type: "Complete"
    jobName: "full-c91dc77d17"
    message: "Copied 10000 rows from my-source/cpu to my-target/cpu_full."
    observedGeneration: 1
    phase: "Succeeded"
    progress: "100%"
    reason: "Completed"
    rows:
      expired: 0
      filtered: 0
      kept: 0
      read: 10000
      rejected: 0
      written: 10000
    run:
      order:
        copy: "v1-a563b963512470e33d32"
        dryRun: false
        instances:
          my-source: "source"
          my-target: "target"
        rerun: ""
        spec: "31a07e952e9c5558"
        target: "cpu_full"
        verify: false
      outcome:
        message: "Copied 10000 rows from my-source/cpu to my-target/cpu_full."
        phase: "Succeeded"
        reason: "Completed"
        time: "2027-01-04T14:59:19Z"
      started: true
    startTime: "2027-01-04T14:58:19Z"
    summary:
      mode: "Full"
      rows: "10k"
      source: "my-source/cpu"
      target: "my-target/cpu_full"
    tables:
    - created: true
      series: 10
      source: "cpu"
      target: "cpu_full"
SyncJob/Suspended/Suspended:
  apiVersion: "tablestoresync.io/v1alpha1"
  kind: "SyncJob"
  metadata:
    generation: 1
    name: "paused"
  spec:
    source:
      dataSource: "source"
      table: "thousand"
    suspend: true
    target:
      dataSource: "target"
      table: "copy_90388424"
  status:
    conditions:
    - lastTransitionTime: "2027-01-04T14:26:09Z"
      message: "Set spec.suspend to false to go on."
      observedGeneration: 1
      reason: "Suspended"
      status: "False"
      type: "Ready"
    message: "Set spec.suspend to false to go on."
    observedGeneration: 1
    phase: "Suspended"
    reason: "Suspended"
    summary:
      mode: "Full"
      source: "source/thousand"
      target: "target/copy_90388424"
SyncJob/edited/Succeeded:
  apiVersion: tablestoresync.io/v1alpha1
  kind: SyncJob
  metadata:
    generation: 2
    name: seed
  spec:
    fields:
    - name: string_col
      sourceField: note
    - name: bool_col
      sourceField: busy
    - name: int_col
      sourceField: jobs
    - name: double_col
      sourceField: load
    source:
      dataSource: seed
      table: thousand
    target:
      dataSource: seed
      table: source_timeseries_table
    unlistedFields: Drop
    workers: 2
  status:
    completionTime: '2027-01-04T15:03:19Z'
    conditions:
    - lastTransitionTime: '2027-01-04T15:03:21Z'
      message: Copied 1000 rows from seed/thousand to seed/source_timeseries_table.
      observedGeneration: 1
      reason: Completed
      status: 'True'
      type: Ready
    - lastTransitionTime: '2027-01-04T15:03:21Z'
      message: Copied 1000 rows from seed/thousand to seed/source_timeseries_table.
      observedGeneration: 1
      reason: Completed
      status: 'True'
      type: Complete
    jobName: seed-cffc8f8a47
    message: Copied 1000 rows from seed/thousand to seed/source_timeseries_table.
    observedGeneration: 1
    phase: Succeeded
    progress: 100%
    reason: Completed
    rows:
      expired: 0
      filtered: 0
      kept: 0
      read: 1000
      rejected: 0
      written: 1000
    run:
      order:
        copy: v1-100939fd8ecdccd7000b
        dryRun: false
        instances:
          seed: source
        rerun: ''
        spec: 2e0771ab5c591b4a
        target: source_timeseries_table
        verify: false
      outcome:
        message: Copied 1000 rows from seed/thousand to seed/source_timeseries_table.
        phase: Succeeded
        reason: Completed
        time: '2027-01-04T15:03:19Z'
      started: false
    startTime: '2027-01-04T15:02:57Z'
    summary:
      mode: Full
      rows: 1k
      source: seed/thousand
      target: seed/source_timeseries_table
    tables:
    - created: true
      series: 1
      source: thousand
      target: source_timeseries_table
SyncJob/new:
  apiVersion: "tablestoresync.io/v1alpha1"
  kind: "SyncJob"
  metadata:
    generation: 1
    name: "run"
  spec:
    source:
      dataSource: "source"
      table: "thousand"
    target:
      dataSource: "target"
      table: "copy_9fa8af55"
  status:
    observedGeneration: -1
SyncSchedule/Failed/TableNotFound:
  apiVersion: "tablestoresync.io/v1alpha1"
  kind: "SyncSchedule"
  metadata:
    generation: 1
    name: "broken"
  spec:
    schedule: "@yearly"
    template:
      source:
        dataSource: "source"
        table: "no_such_table"
      target:
        dataSource: "target"
        table: "copy_921b835e"
  status:
    conditions:
    - lastTransitionTime: "2027-01-04T15:00:04Z"
      message: "DataSource source: instance source has no table no_such_table. Check source.table; letter case matters."
      observedGeneration: 1
      reason: "TableNotFound"
      status: "False"
      type: "Ready"
    - lastTransitionTime: "2027-01-04T15:00:09Z"
      message: "DataSource source: instance source has no table no_such_table. Check source.table; letter case matters."
      observedGeneration: 1
      reason: "TableNotFound"
      status: "True"
      type: "Stalled"
    copy: "v1-e248ea9b4a377a91f9da"
    coveredThrough: "2027-01-04T14:59:28Z"
    cronJobName: "broken"
    lastResult:
      completionTime: "2027-01-04T15:00:08Z"
      jobName: "broken-cebed1830a"
      message: "DataSource source: instance source has no table no_such_table. Check source.table; letter case matters."
      phase: "Failed"
      reason: "TableNotFound"
      startTime: "2027-01-04T14:59:31Z"
    message: "DataSource source: instance source has no table no_such_table. Check source.table; letter case matters."
    nextRunTime: "2028-01-01T00:00:00Z"
    observedGeneration: 1
    owedRunTime: "2028-01-01T00:00:00Z"
    phase: "Failed"
    reason: "TableNotFound"
    requests:
    - name: "broken-2b5b52a165"
    runNow: "2027-01-04T14:59:31Z"
    runs:
    - completionTime: "2027-01-04T15:00:08Z"
      jobName: "broken-cebed1830a"
      message: "DataSource source: instance source has no table no_such_table. Check source.table; letter case matters."
      phase: "Failed"
      reason: "TableNotFound"
      startTime: "2027-01-04T14:59:31Z"
SyncSchedule/Pending/Scheduled:
  apiVersion: "tablestoresync.io/v1alpha1"
  kind: "SyncSchedule"
  metadata:
    generation: 1
    name: "incremental"
  spec:
    schedule: "0 * * * *"
    template:
      errorLimit:
        rows: 0
      fields:
      - name: "note"
        type: "String"
      - name: "busy"
        type: "Boolean"
      - name: "jobs"
        type: "Integer"
      - name: "load"
        type: "Double"
      initialCopy: true
      mode: "Incremental"
      parameters:
        endTime: "$[yyyymmddhh24-1/24]$[miss-10/24/60]"
        startTime: "$[yyyymmddhh24-2/24]$[miss-10/24/60]"
      source:
        dataSource: "my-source"
        table: "cpu"
      target:
        dataSource: "my-target"
        table: "cpu_hourly"
      unlistedFields: "Drop"
      window:
        from: "${startTime}"
        to: "${endTime}"
    timeZone: "Asia/Shanghai"
  status:
    conditions:
    - lastTransitionTime: "2027-01-04T14:57:14Z"
      message: "Waiting for the first slot."
      observedGeneration: 1
      reason: "Scheduled"
      status: "True"
      type: "Ready"
    copy: "v1-77200dc0b453cd939d04"
    coveredThrough: "2027-01-04T14:57:14Z"
    cronJobName: "incremental"
    message: "Waiting for the first slot."
    nextRunTime: "2027-01-04T15:00:00Z"
    observedGeneration: 1
    owedRunTime: "2027-01-04T15:00:00Z"
    phase: "Pending"
    reason: "Scheduled"
    requests:
    - name: "incremental-f3fe20e438"
    runs: []
SyncSchedule/Pending/WaitingForDependency:
  apiVersion: "tablestoresync.io/v1alpha1"
  kind: "SyncSchedule"
  metadata:
    generation: 1
    name: "after"
  spec:
    dependsOn:
    - "last"
    schedule: "@yearly"
    template:
      source:
        dataSource: "source"
        table: "thousand"
      target:
        dataSource: "target"
        table: "copy_81ecaa7b"
  status:
    conditions:
    - lastTransitionTime: "2027-01-04T14:11:10Z"
      message: "Waiting for SyncJob 'last'."
      observedGeneration: 1
      reason: "WaitingForDependency"
      status: "False"
      type: "Ready"
    - lastTransitionTime: "2027-01-04T14:11:10Z"
      message: "Waiting for SyncJob 'last'."
      observedGeneration: 1
      reason: "WaitingForDependency"
      status: "True"
      type: "Reconciling"
    message: "Waiting for SyncJob 'last'."
    observedGeneration: 1
    phase: "Pending"
    reason: "WaitingForDependency"
    requests: []
    runs: []
SyncSchedule/Running/Copying:
  apiVersion: "tablestoresync.io/v1alpha1"
  kind: "SyncSchedule"
  metadata:
    generation: 1
    name: "incremental"
  spec:
    schedule: "0 * * * *"
    template:
      errorLimit:
        rows: 0
      fields:
      - name: "note"
        type: "String"
      - name: "busy"
        type: "Boolean"
      - name: "jobs"
        type: "Integer"
      - name: "load"
        type: "Double"
      initialCopy: true
      mode: "Incremental"
      parameters:
        endTime: "$[yyyymmddhh24-1/24]$[miss-10/24/60]"
        startTime: "$[yyyymmddhh24-2/24]$[miss-10/24/60]"
      source:
        dataSource: "my-source"
        table: "cpu"
      target:
        dataSource: "my-target"
        table: "cpu_hourly"
      unlistedFields: "Drop"
      window:
        from: "${startTime}"
        to: "${endTime}"
    timeZone: "Asia/Shanghai"
  status:
    conditions:
    - lastTransitionTime: "2027-01-04T14:59:06Z"
      message: "Copying: my-source/cpu to my-target/cpu_hourly."
      observedGeneration: 1
      reason: "Copying"
      status: "True"
      type: "Ready"
    copy: "v1-77200dc0b453cd939d04"
    coveredThrough: "2027-01-04T14:57:14Z"
    cronJobName: "incremental"
    jobName: "incremental-96073449fe"
    message: "Copying: my-source/cpu to my-target/cpu_hourly."
    nextRunTime: "2027-01-04T15:00:00Z"
    observedGeneration: 1
    owedRunTime: "2027-01-04T15:00:00Z"
    phase: "Running"
    reason: "Copying"
    requests:
    - name: "incremental-f3fe20e438"
    retention:
      readThrough: "2027-01-04T14:58:51Z"
      seconds: 86400
    runNow: "2027-01-04T14:57:20Z"
    runs:
    - jobName: "incremental-96073449fe"
      message: "Copying: my-source/cpu to my-target/cpu_hourly."
      parameters:
        endTime: "20270104215000"
        startTime: "20270104205000"
      phase: "Running"
      progress: "36%"
      reason: "Copying"
      rows:
        expired: 0
        filtered: 0
        kept: 0
        read: 0
        rejected: 0
        written: 0
      startTime: "2027-01-04T14:57:20Z"
      tables:
      - created: true
        series: 10
        source: "cpu"
        target: "cpu_hourly"
      window:
        from: "2027-01-04T14:58:51Z"
        to: "2027-01-04T13:50:00Z"
SyncSchedule/Succeeded/Completed:
  apiVersion: "tablestoresync.io/v1alpha1"
  kind: "SyncSchedule"
  metadata:
    generation: 1
    name: "yearly"
  spec:
    schedule: "@yearly"
    template:
      mode: "Full"
      source:
        dataSource: "source"
        table: "thousand"
      target:
        dataSource: "target"
        table: "copy_2c3dad98_yearly"
  status:
    conditions:
    - lastTransitionTime: "2027-01-04T14:10:23Z"
      message: "Copied 1000 rows from source/thousand to target/copy_2c3dad98_yearly."
      observedGeneration: 1
      reason: "Completed"
      status: "True"
      type: "Ready"
    copy: "v1-86c0aad6cbae2f208dad"
    coveredThrough: "2027-01-04T14:10:24Z"
    cronJobName: "yearly"
    lastResult:
      completionTime: "2027-01-04T14:11:03Z"
      jobName: "yearly-b1db54e8f9"
      message: "Copied 1000 rows from source/thousand to target/copy_2c3dad98_yearly."
      phase: "Succeeded"
      progress: "100%"
      reason: "Completed"
      rows:
        expired: 0
        filtered: 0
        kept: 0
        read: 1000
        rejected: 0
        written: 1000
      startTime: "2027-01-04T14:10:24Z"
    lastSuccessTime: "2027-01-04T14:11:03Z"
    message: "Copied 1000 rows from source/thousand to target/copy_2c3dad98_yearly."
    nextRunTime: "2028-01-01T00:00:00Z"
    observedGeneration: 1
    owedRunTime: "2028-01-01T00:00:00Z"
    phase: "Succeeded"
    reason: "Completed"
    requests:
    - name: "yearly-8ada10966d"
    runNow: "2027-01-04T14:10:24Z"
    runs:
    - completionTime: "2027-01-04T14:11:03Z"
      jobName: "yearly-b1db54e8f9"
      message: "Copied 1000 rows from source/thousand to target/copy_2c3dad98_yearly."
      phase: "Succeeded"
      progress: "100%"
      reason: "Completed"
      rows:
        expired: 0
        filtered: 0
        kept: 0
        read: 1000
        rejected: 0
        written: 1000
      startTime: "2027-01-04T14:10:24Z"
SyncSchedule/Suspended/Suspended:
  apiVersion: tablestoresync.io/v1alpha1
  kind: SyncSchedule
  metadata:
    generation: 1
    name: paused
  spec:
    schedule: '@yearly'
    suspend: true
    template:
      source:
        dataSource: seed
        table: thousand
      target:
        dataSource: seed
        table: other
  status:
    conditions:
    - lastTransitionTime: '2027-01-04T15:02:32Z'
      message: Set spec.suspend to false to go on.
      observedGeneration: 1
      reason: Suspended
      status: 'False'
      type: Ready
    copy: v1-5a7010caf1eb34656008
    coveredThrough: '2027-01-04T15:02:32Z'
    cronJobName: paused
    message: Set spec.suspend to false to go on.
    observedGeneration: 1
    phase: Suspended
    reason: Suspended
    requests:
    - name: paused-f7b3ac7ca9
    runs: []
