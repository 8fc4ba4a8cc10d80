# Lets an overlay's `images` replace the operator's WORKER_IMAGE too.
images:
  - kind: Deployment
    path: spec/template/spec/containers[]/env[]/value
