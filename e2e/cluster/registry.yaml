# Debian's docker-registry. e2e/run sets its address and storage directory through the environment.
version: 0.1
log:
  accesslog: {disabled: true}
storage:
  filesystem: {}
