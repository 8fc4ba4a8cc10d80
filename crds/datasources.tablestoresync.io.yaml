# Generated from DataSource.java by: mvn -pl crds test -Dcrds.update
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: datasources.tablestoresync.io
spec:
  group: tablestoresync.io
  names:
    kind: DataSource
    categories:
    - tablestore
    plural: datasources
    shortNames:
    - tsds
    singular: datasource
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.instance
      name: Instance
      priority: 0
      type: string
    - jsonPath: .status.endpoint
      name: Endpoint
      priority: 0
      type: string
    - jsonPath: .status.reason
      name: Result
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
        description: A Tablestore instance and its connection settings.
        properties:
          spec:
            description: The desired state.
            properties:
              caBundle:
                description: PEM certificates of a private CA, trusted for the endpoint
                  instead of the public CAs.
                maxLength: 65536
                type: string
              credentials:
                description: Source of the access key.
                properties:
                  roleArn:
                    description: A RAM role that the pod assumes with its service
                      account's token (RRSA).
                    pattern: ^acs:ram::[0-9]{1,32}:role/[A-Za-z0-9._-]{1,64}$
                    type: string
                  secretRef:
                    description: A Secret in the same namespace that contains an access
                      key.
                    properties:
                      accessKeyIdKey:
                        description: 'Secret key of the access key id. Default: accessKeyId.'
                        pattern: ^[.]?[-_a-zA-Z0-9][-._a-zA-Z0-9]*$
                        type: string
                      accessKeySecretKey:
                        description: 'Secret key of the access key secret. Default:
                          accessKeySecret.'
                        pattern: ^[.]?[-_a-zA-Z0-9][-._a-zA-Z0-9]*$
                        type: string
                      name:
                        description: Name of the Secret.
                        maxLength: 253
                        pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                        type: string
                      securityTokenKey:
                        description: 'Secret key of the optional STS token. Default:
                          securityToken.'
                        pattern: ^[.]?[-_a-zA-Z0-9][-._a-zA-Z0-9]*$
                        type: string
                    required:
                    - name
                    type: object
                type: object
                x-kubernetes-validations:
                - message: set exactly one of secretRef and roleArn
                  rule: has(self.secretRef) != has(self.roleArn)
              description:
                description: Free-form description.
                maxLength: 1024
                type: string
              endpoint:
                description: Scheme, host and optional port. Overrides region and
                  network.
                maxLength: 512
                type: string
              instance:
                description: Name of the Tablestore instance.
                pattern: ^[A-Za-z][A-Za-z0-9-]{1,14}[A-Za-z0-9]$
                type: string
              network:
                description: 'Network type of the endpoint. Default: VPC.'
                enum:
                - Intranet
                - Public
                - VPC
                type: string
              pod:
                description: Settings of the pod that tests the connection.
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
              readOnly:
                description: 'Reject every job that would write rows or state to this
                  instance. Default: false.'
                type: boolean
              region:
                description: Region, such as cn-hangzhou. Determines the endpoint
                  together with network, and enables V4 signing.
                pattern: ^[a-z][a-z0-9-]{1,62}$
                type: string
            required:
            - credentials
            - instance
            type: object
            x-kubernetes-validations:
            - message: set region or endpoint
              rule: has(self.endpoint) || has(self.region)
          status:
            default:
              observedGeneration: -1
            description: The state that the operator last observed.
            properties:
              conditions:
                description: Ready is always present; Reconciling and Stalled only
                  while they are true.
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
              endpoint:
                description: spec.endpoint, or the endpoint derived from region and
                  network.
                type: string
              jobName:
                description: The Job of the latest probe.
                type: string
              message:
                description: Human-readable description of the result.
                type: string
              observedGeneration:
                description: Generation of the spec that this status describes.
                type: integer
              phase:
                description: 'Pending, then the result of the latest probe: Succeeded
                  or Failed.'
                enum:
                - Failed
                - Pending
                - Planned
                - Running
                - Skipped
                - Succeeded
                - Suspended
                type: string
              probes:
                description: The probes of the current spec.
                properties:
                  failures:
                    description: Number of consecutive failed probes.
                    type: integer
                  lastResultTime:
                    description: Time of the latest result.
                    type: string
                  spec:
                    description: Hash of the spec, excluding description.
                    type: string
                type: object
              reason:
                description: Reason code of the result.
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
