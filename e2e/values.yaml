image:
  tag: e2e

# Replaces Tablestore's hosts, so that no test can call them, with a closed loopback port
# and the dedicated emulator of a test.
allowedEndpoints:
  - http://127.0.0.1:9
  - http://tablestore-emulator.e2e-*.svc:9400

# The emulator also emulates STS.
rrsa:
  oidcProviderArn: acs:ram::1:oidc-provider/test
  stsEndpoint: http://tablestore-emulator.tablestore-sync.svc:9400

# Small enough for the pods of concurrent tests to fit on two cores.
worker:
  resources:
    requests: {cpu: 50m, memory: 128Mi}
  probeResources:
    requests: {cpu: 25m}

emulator:
  enabled: true
  generate:
    - source/cpu=10000
    - source/thousand=1000
    - source/larger=3000
    - source/medium=300000
    - source/million=1000000
  extraArgs:
    - --access-key=retiring:$(ACCESS_KEY_SECRET)-retiring
    - --role=acs:ram::1:role/sync=*
    - --role-key-lifetime=30s
    - --set=tableQuota=500
  resources:
    # Every test depends on it.
    requests: {cpu: 500m}
    # Its heap may grow to 70% of this, and its client commands use the remainder.
    limits: {memory: 6Gi}
