# One object of each built-in kind. The test varies each field that the server's schema has, and tries
# each merge patch under "variants", for values that it cannot guess.
# NAME and NUMBER differ for each object that it stores.
- object:
    apiVersion: apps/v1
    kind: Deployment
    spec: &controller
      selector: {matchLabels: {app: a}}
      template: &template
        metadata: {labels: {app: a, tier: b}}
        spec: {containers: [&container {name: main, image: "example.com/app:1"}]}
  variants: &selectors
    - spec: {selector: {matchLabels: {tier: b}}}
    - spec: {selector: {matchExpressions: []}}
    - spec: {selector: {matchExpressions: [{key: tier, operator: Exists}]}}
- object: {apiVersion: apps/v1, kind: DaemonSet, spec: *controller}
  variants: *selectors
- object: {apiVersion: apps/v1, kind: ReplicaSet, spec: *controller}
  variants: *selectors
- object:
    apiVersion: apps/v1
    kind: StatefulSet
    spec:
      <<: *controller
      serviceName: db
      volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]
  variants:
    - spec: {selector: {matchLabels: {tier: b}}}
    - spec: {volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}]}
    - spec: {volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1024Mi}}}}]}
- object: {apiVersion: apps/v1, kind: ControllerRevision, revision: 1, data: {a: b}}
  variants: [data: {a: c}]
- object: {apiVersion: v1, kind: ReplicationController, spec: {selector: {app: a}, template: *template}}
  variants: [spec: {selector: {tier: b}}]
- object: {apiVersion: v1, kind: PodTemplate, template: *template}
- object:
    apiVersion: batch/v1
    kind: Job
    spec: &job
      template:
        spec: {restartPolicy: Never, containers: [{<<: *container, resources: {limits: {cpu: 1}}}]}
  variants:
    - spec: {completions: 2, parallelism: 2, completionMode: Indexed}
    - spec: {completions: 3, parallelism: 3, completionMode: Indexed}
    - spec: {completions: 3, parallelism: 2, completionMode: Indexed}
    - spec: {completions: 2, parallelism: 2, completionMode: Indexed, backoffLimitPerIndex: 1}
    - spec: {completions: 2, parallelism: 2, completionMode: Indexed, backoffLimitPerIndex: 1, maxFailedIndexes: 1}
    - spec: {completions: 2, parallelism: 2, completionMode: Indexed, successPolicy: {rules: [{succeededCount: 1}]}}
    - spec: {managedBy: example.com/queue}
    - spec: {podFailurePolicy: {rules: [{action: Ignore, onExitCodes: {operator: In, values: [3]}}]}}
    - spec: {template: {spec: {containers: [{<<: *container, resources: {limits: {cpu: 1000m}}, imagePullPolicy: IfNotPresent}], dnsPolicy: ClusterFirst}}}
- object: {apiVersion: batch/v1, kind: CronJob, spec: {schedule: "0 1 * * *", jobTemplate: {spec: *job}}}
  variants: [spec: {schedule: "0 2 * * *"}]
- object: {apiVersion: v1, kind: Pod, spec: {containers: [*container]}}
  variants:
    - spec: {containers: [{name: main, image: "example.com/app:2"}]}
    - spec: {tolerations: [{key: a, operator: Exists}]}
    - spec: {tolerations: [{key: a, operator: Exists}, {key: b, operator: Exists}]}
    - spec: {schedulingGates: [{name: wait}]}
- object: {apiVersion: v1, kind: Service, spec: {selector: {app: a}, ports: [{port: 80}]}}
  variants:
    - spec: {clusterIP: None}
    - spec: {clusterIP: 10.96.0.8}
    - spec: {clusterIP: 10.96.0.9}
    - spec: {type: NodePort}
    - spec: {type: ExternalName, externalName: db.example.com}
    - spec: {type: LoadBalancer}
    - spec: {type: LoadBalancer, loadBalancerClass: example.com/a}
    - spec: {type: LoadBalancer, externalTrafficPolicy: Local}
    - spec: {type: LoadBalancer, externalTrafficPolicy: Local, healthCheckNodePort: 30010}
    - spec: {type: LoadBalancer, externalTrafficPolicy: Local, healthCheckNodePort: 30011}
- object: {apiVersion: v1, kind: ConfigMap, data: {k: v}}
  variants:
    - {immutable: true}
    - {immutable: true, data: {k: w}}
    - {immutable: true, binaryData: {b: YQ==}}
- object: {apiVersion: v1, kind: Secret, data: {k: YQ==}}
  variants:
    - {type: Opaque}
    - {immutable: true}
    - {immutable: true, data: {k: Yg==}}
    - {immutable: true, data: null, stringData: {k: a}}
- object: {apiVersion: v1, kind: ServiceAccount}
- object: {apiVersion: v1, kind: Namespace}
  variants: [metadata: {labels: {a: b}}]
- object: {apiVersion: v1, kind: Node, spec: {}}
  variants: [spec: {podCIDR: 10.1.0.0/24}, spec: {podCIDR: 10.2.0.0/24}]
- object: {apiVersion: v1, kind: Endpoints, subsets: [{addresses: [{ip: 10.1.0.1}], ports: [{port: 80}]}]}
- object: {apiVersion: v1, kind: LimitRange, spec: {limits: [{type: Container}]}}
  variants: [spec: {limits: [{type: Container, max: {cpu: 2}}]}]
- object: {apiVersion: v1, kind: ResourceQuota, spec: {hard: {pods: 1000}}}
  variants: [spec: {scopes: [Terminating, BestEffort]}, spec: {scopes: [BestEffort, Terminating]}]
- object:
    apiVersion: v1
    kind: PersistentVolumeClaim
    spec: {storageClassName: growing, accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}
  variants:
    - spec: {resources: {requests: {storage: 1Gi}}}
    - spec: {resources: {requests: {storage: 2048Mi}}}
    - spec: {resources: {limits: {storage: 9Gi}}}
    - spec: {dataSource: {kind: PersistentVolumeClaim, name: other}}
- object:
    apiVersion: v1
    kind: PersistentVolume
    spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], csi: {driver: disk.example.com, volumeHandle: one}}
  variants:
    - spec: {capacity: {storage: 2Gi}}
    - spec: {csi: null, nfs: {server: nfs.example.com, path: /a}}
    - spec: {nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]}}}
    - spec: {nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [b]}]}]}}}
- object: {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, rules: &rules [{apiGroups: [""], resources: [pods], verbs: [get]}]}
- object: {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, rules: *rules}
- object: &binding
    apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: none}
    subjects: [{kind: User, name: nobody}]
  variants: [roleRef: {kind: Role}]
- object: {<<: *binding, kind: ClusterRoleBinding}
- object: {apiVersion: storage.k8s.io/v1, kind: StorageClass, provisioner: disk.example.com, parameters: {tier: a}}
  variants: [reclaimPolicy: Retain, reclaimPolicy: Delete]
- object: {apiVersion: storage.k8s.io/v1, kind: CSIDriver, spec: {requiresRepublish: false}}
  variants:
    - spec: {volumeLifecycleModes: [Persistent]}
    - spec: {volumeLifecycleModes: [Persistent, Ephemeral]}
    - spec: {fsGroupPolicy: File}
    - spec: {tokenRequests: [{audience: a}]}
- object: {apiVersion: storage.k8s.io/v1, kind: CSINode, spec: {drivers: [{name: disk.example.com, nodeID: one}]}}
- object: {apiVersion: storage.k8s.io/v1, kind: CSIStorageCapacity, storageClassName: fast, capacity: 1Gi}
- object: {apiVersion: storage.k8s.io/v1, kind: VolumeAttachment, spec: {attacher: disk.example.com, nodeName: one, source: {persistentVolumeName: one}}}
- object: {apiVersion: storage.k8s.io/v1, kind: VolumeAttributesClass, driverName: disk.example.com, parameters: {iops: "1"}}
- object: {apiVersion: node.k8s.io/v1, kind: RuntimeClass, handler: runc}
- object: {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, value: 7}
- object: {apiVersion: networking.k8s.io/v1, kind: IngressClass, spec: {controller: example.com/a}}
  variants: [spec: {controller: example.com/b}, spec: {parameters: {kind: Settings, name: a}}]
- object: {apiVersion: networking.k8s.io/v1, kind: Ingress, spec: {defaultBackend: {service: {name: web, port: {number: 80}}}}}
- object: {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, spec: {podSelector: {}}}
- object: {apiVersion: networking.k8s.io/v1, kind: IPAddress, metadata: {name: 192.0.2.NUMBER}, spec: {parentRef: {resource: things, name: one}}}
- object: {apiVersion: networking.k8s.io/v1, kind: ServiceCIDR, spec: {cidrs: [192.0.2.0/24]}}
  variants: [spec: {cidrs: [198.51.100.0/24]}, spec: {cidrs: [192.0.2.0/24, "2001:db8::/112"]}]
- object: {apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, addressType: IPv4, endpoints: []}
- object: {apiVersion: coordination.k8s.io/v1, kind: Lease, spec: {holderIdentity: one}}
- object: {apiVersion: policy/v1, kind: PodDisruptionBudget, spec: {selector: {matchLabels: {app: a}}, minAvailable: 1}}
- object:
    apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}
- object:
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: widgets.NAME.example.com}
    spec:
      group: NAME.example.com
      scope: Namespaced
      names: {plural: widgets, kind: Widget}
      versions: [&v1 {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
  variants:
    - spec: {scope: Cluster}
    - spec: {versions: [{<<: *v1, name: v2}]}
    - spec: {versions: [{<<: *v1, name: v2}, {<<: *v1, storage: false}]}
    - spec: {versions: [{<<: *v1, name: v2, storage: false}, *v1]}
- object:
    apiVersion: apiregistration.k8s.io/v1
    kind: APIService
    metadata: {name: v1.NAME.example.com}
    spec: {group: NAME.example.com, version: v1, groupPriorityMinimum: 5, versionPriority: 5}
- object: &webhooks
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    webhooks: [{name: check.example.com, admissionReviewVersions: [v1], sideEffects: None, clientConfig: {service: {name: none, namespace: none}}}]
- object: {<<: *webhooks, kind: MutatingWebhookConfiguration}
- object:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    spec:
      matchConstraints: {resourceRules: [{apiGroups: [example.com], apiVersions: [v1], operations: [CREATE], resources: [things]}]}
      validations: [{expression: "true"}]
- object: {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, spec: {policyName: none, validationActions: [Warn]}}
- object:
    apiVersion: flowcontrol.apiserver.k8s.io/v1
    kind: FlowSchema
    spec: {matchingPrecedence: 9000, priorityLevelConfiguration: {name: workload-low}}
- object:
    apiVersion: flowcontrol.apiserver.k8s.io/v1
    kind: PriorityLevelConfiguration
    spec: {type: Limited, limited: {limitResponse: {type: Reject}}}
- object: {apiVersion: resource.k8s.io/v1, kind: DeviceClass, spec: {}}
  variants: [spec: {selectors: [{cel: {expression: "true"}}]}]
- object: {apiVersion: resource.k8s.io/v1, kind: ResourceClaim, spec: &claim {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}}
- object: {apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, spec: {spec: *claim}}
- object:
    apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    spec: {driver: gpu.example.com, nodeName: one, pool: {name: one, generation: 1, resourceSliceCount: 1}}
