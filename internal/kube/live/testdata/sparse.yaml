# Objects that state as little as they can, so that between them they need every row of the table of defaults.
apiVersion: v1
kind: List
items:
  - {apiVersion: v1, kind: Namespace, metadata: {name: sparse}}
  - {apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {automountServiceAccountToken: false, containers: [{name: a, image: "a:1"}]}}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: a}
    spec:
      selector: {matchLabels: {app: a}}
      template:
        metadata: {labels: {app: a}, annotations: {}}
        spec:
          serviceAccount: old
          hostNetwork: false
          initContainers: [{name: first, image: "a@sha256:0123456789012345678901234567890123456789012345678901234567890123", args: []}]
          containers:
            - name: a
              image: a
              ports: [{containerPort: 80}]
              env:
                - {name: A, value: ""}
                - {name: B, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
                - {name: C, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}
              resources: {limits: {cpu: 0.5, memory: 1024Mi}}
              livenessProbe: {httpGet: {port: 80}, periodSeconds: 0, initialDelaySeconds: 0}
              readinessProbe: {grpc: {port: 81}}
              lifecycle: {preStop: {httpGet: {port: 80}}}
            - {name: b, image: "example.com:5000/b:latest"}
            - {name: c, image: "example.com:5000/c:1"}
          volumes:
            - {name: a}
            - {name: b, configMap: {name: b}}
            - {name: c, secret: {secretName: c}}
            - {name: d, downwardAPI: {items: [{path: p, fieldRef: {fieldPath: metadata.name}}]}}
            - {name: e, projected: {sources: [{serviceAccountToken: {path: t}}]}}
            - {name: f, hostPath: {path: /f}}
            - {name: g, iscsi: {targetPortal: "192.0.2.1:3260", iqn: "iqn.2001-04.com.example:g", lun: 0}}
            - {name: h, rbd: {monitors: ["192.0.2.1:6789"], image: h}}
            - {name: i, azureDisk: {diskName: i, diskURI: "https://example.com/i.vhd"}}
            - {name: j, scaleIO: {gateway: "https://example.com", system: j, volumeName: j, secretRef: {name: j}}}
            - {name: k, ephemeral: {volumeClaimTemplate: {spec: &claim {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: b}
    spec: {strategy: {type: Recreate}, selector: &selector {matchLabels: {app: a}}, template: &pod {metadata: {labels: {app: a}}, spec: {containers: [{name: a, image: "a:1"}]}}}
  - {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: a}, spec: {selector: *selector, template: *pod}}
  - {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: b}, spec: {selector: *selector, template: *pod, updateStrategy: {type: OnDelete}}}
  - {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: a}, spec: {selector: *selector, template: *pod}}
  - {apiVersion: v1, kind: ReplicationController, metadata: {name: a}, spec: {template: *pod}}
  - {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: a}, spec: {selector: *selector, template: *pod, volumeClaimTemplates: [{metadata: {name: d}, spec: *claim}]}}
  - {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: b}, spec: {selector: *selector, template: *pod, updateStrategy: {type: RollingUpdate}}}
  - apiVersion: batch/v1
    kind: Job
    metadata: {name: a}
    spec: {template: &once {metadata: {labels: {app: a}}, spec: {restartPolicy: Never, containers: [{name: a, image: "a:1"}]}}}
  - apiVersion: batch/v1
    kind: Job
    metadata: {name: b, labels: {own: b}}
    spec:
      template: *once
      completionMode: Indexed
      completions: 2
      parallelism: 2
      backoffLimitPerIndex: 1
      podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget}]}]}
  - {apiVersion: batch/v1, kind: CronJob, metadata: {name: a}, spec: {schedule: "@daily", jobTemplate: {spec: {template: *once}}}}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: a}, value: 1}
  - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: a}, spec: *claim}
  - apiVersion: v1
    kind: PersistentVolume
    metadata: {name: a}
    spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, iscsi: {targetPortal: "192.0.2.1:3260", iqn: "iqn.2001-04.com.example:g", lun: 0}}
  - {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: a}, provisioner: example.com/a}
  - {apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: a.example.com}}
  - {apiVersion: autoscaling/v1, kind: HorizontalPodAutoscaler, metadata: {name: a}, spec: {maxReplicas: 2, scaleTargetRef: &target {apiVersion: apps/v1, kind: Deployment, name: a}}}
  - {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: b}, spec: {maxReplicas: 2, scaleTargetRef: *target, behavior: {scaleDown: {stabilizationWindowSeconds: 1}}}}
  - {apiVersion: v1, kind: Service, metadata: {name: a}, spec: {ports: [{port: 80}], sessionAffinity: ClientIP, externalIPs: [192.0.2.1]}}
  - {apiVersion: v1, kind: Service, metadata: {name: b}, spec: {ports: [{port: 80}], type: LoadBalancer}}
  - {apiVersion: v1, kind: Service, metadata: {name: c}, spec: {clusterIP: None}}
  - {apiVersion: v1, kind: Service, metadata: {name: d}, spec: {clusterIP: None, selector: {app: a}}}
  - {apiVersion: v1, kind: Service, metadata: {name: e}, spec: {type: ExternalName, externalName: example.com}}
  - {apiVersion: v1, kind: Endpoints, metadata: {name: a}, subsets: [{addresses: [{ip: 192.0.2.1}], ports: [{port: 80}]}]}
  - {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: a}, spec: {podSelector: {}}}
  - {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: b}, spec: {podSelector: {}, egress: [{ports: [{port: 53}]}]}}
  - {apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: a}, spec: {controller: example.com/a, parameters: {kind: A, name: a}}}
  - {apiVersion: v1, kind: LimitRange, metadata: {name: a}, spec: {limits: [{type: Container, max: {cpu: 2}, default: {memory: 1Gi}, min: {ephemeral-storage: 1Mi}}]}}
  - {apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {a: b}}
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: a}
    roleRef: {kind: Role, name: a}
    subjects: [{kind: User, name: a}, {kind: Group, name: a}, {kind: ServiceAccount, name: a, apiGroup: ""}]
  - apiVersion: admissionregistration.k8s.io/v1
    kind: MutatingWebhookConfiguration
    metadata: {name: a}
    webhooks: &webhooks
      - name: a.example.com
        admissionReviewVersions: [v1]
        sideEffects: None
        clientConfig: {service: &service {namespace: a, name: a}}
        rules: &rules [{apiGroups: [example.com], apiVersions: [v1], operations: [CREATE], resources: [as]}]
  - {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: a}, webhooks: *webhooks}
  - {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: a}, spec: {matchConstraints: {resourceRules: *rules}, validations: [{expression: "true"}]}}
  - {apiVersion: flowcontrol.apiserver.k8s.io/v1, kind: FlowSchema, metadata: {name: a}, spec: {priorityLevelConfiguration: {name: a}}}
  - {apiVersion: flowcontrol.apiserver.k8s.io/v1, kind: PriorityLevelConfiguration, metadata: {name: a}, spec: {type: Limited, limited: {limitResponse: {type: Queue, queuing: {}}}}}
  - {apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1.a.example.com}, spec: {group: a.example.com, version: v1, groupPriorityMinimum: 1, versionPriority: 1, service: *service}}
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: bs.example.com}
    spec: {group: example.com, scope: Cluster, names: {kind: B, plural: bs}, versions: &versions [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: cs.example.com}
    spec:
      group: example.com
      scope: Cluster
      names: {kind: C, plural: cs}
      versions: *versions
      conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: *service}}}
