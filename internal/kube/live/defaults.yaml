# What the API server of Kubernetes 1.34 fills in. A test holds this to a real one.
#
# `of` names Go types of k8s.io/api, or a place in a kind that has none there. `when` lists the values that a field
# must have, where "" is none. Rows apply in order, and defaults.go has those that depend on other fields' values.

# Pods
- {of: Pod, fill: {spec: {enableServiceLinks: true}}}
- of: PodSpec
  fill: {dnsPolicy: ClusterFirst, restartPolicy: Always, schedulerName: default-scheduler, securityContext: {}, terminationGracePeriodSeconds: 30}
- {of: Container, fill: {terminationMessagePath: /dev/termination-log, terminationMessagePolicy: File}}
- {of: ContainerPort EndpointPort NetworkPolicyPort ServicePort, fill: {protocol: TCP}}
- {of: Probe, fill: {timeoutSeconds: 1, periodSeconds: 10, successThreshold: 1, failureThreshold: 3}}
- {of: HTTPGetAction, fill: {path: /, scheme: HTTP}}
- {of: GRPCAction, fill: {service: ""}}
- {of: ObjectFieldSelector, fill: {apiVersion: v1}}
- {of: FileKeySelector, fill: {optional: false}}

# Volumes
- {of: ConfigMapVolumeSource DownwardAPIVolumeSource ProjectedVolumeSource SecretVolumeSource, fill: {defaultMode: 420}}
- {of: ServiceAccountTokenProjection, fill: {expirationSeconds: 3600}}
- {of: HostPathVolumeSource, fill: {type: ""}}
- {of: ISCSIVolumeSource ISCSIPersistentVolumeSource, fill: {iscsiInterface: default}}
- {of: RBDVolumeSource RBDPersistentVolumeSource, fill: {pool: rbd, user: admin, keyring: /etc/ceph/keyring}}
- {of: AzureDiskVolumeSource, fill: {cachingMode: ReadWrite, fsType: ext4, kind: Shared, readOnly: false}}
- {of: ScaleIOVolumeSource ScaleIOPersistentVolumeSource, fill: {storageMode: ThinProvisioned, fsType: xfs}}
- {of: PersistentVolumeClaim, fill: {apiVersion: v1, kind: PersistentVolumeClaim}} # as a StatefulSet's template
- {of: PersistentVolumeClaimSpec PersistentVolumeSpec, fill: {volumeMode: Filesystem}}
- {of: PersistentVolumeSpec, fill: {persistentVolumeReclaimPolicy: Retain}}
- {of: StorageClass, fill: {reclaimPolicy: Delete, volumeBindingMode: Immediate}}
- of: CSIDriver
  fill:
    spec:
      attachRequired: true
      fsGroupPolicy: ReadWriteOnceWithFSType
      podInfoOnMount: false
      requiresRepublish: false
      seLinuxMount: false
      storageCapacity: false
      volumeLifecycleModes: [Persistent]

# Workloads
- {of: DeploymentSpec ReplicaSetSpec ReplicationControllerSpec StatefulSetSpec, fill: {replicas: 1}}
- {of: DaemonSetSpec DeploymentSpec StatefulSetSpec, fill: {revisionHistoryLimit: 10}}
- {of: DeploymentSpec, fill: {strategy: {}, progressDeadlineSeconds: 600}}
- {of: DaemonSetSpec StatefulSetSpec, fill: {updateStrategy: {}}}
- {of: StatefulSetUpdateStrategy, when: {type: [""]}, fill: {rollingUpdate: {}}}
- {of: DaemonSetUpdateStrategy DeploymentStrategy StatefulSetUpdateStrategy, fill: {type: RollingUpdate}}
- {of: DeploymentStrategy, when: {type: [RollingUpdate]}, fill: {rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}}}
- {of: DaemonSetUpdateStrategy, when: {type: [RollingUpdate]}, fill: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}}
- {of: RollingUpdateStatefulSetStrategy, fill: {partition: 0}}
- {of: StatefulSetSpec, fill: {podManagementPolicy: OrderedReady, persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Retain}}}
- {of: Job, when: {spec.parallelism: [""]}, fill: {spec: {completions: 1}}}
- {of: Job, when: {spec.backoffLimitPerIndex: [""]}, fill: {spec: {backoffLimit: 6}}}
- {of: Job, when: {spec.podFailurePolicy: [""]}, fill: {spec: {podReplacementPolicy: TerminatingOrFailed}}}
- of: Job
  fill: {spec: {parallelism: 1, backoffLimit: 2147483647, podReplacementPolicy: Failed, completionMode: NonIndexed, manualSelector: false, suspend: false}}
- {of: PodFailurePolicyOnPodConditionsPattern, fill: {status: "True"}}
- {of: CronJobSpec, fill: {concurrencyPolicy: Allow, failedJobsHistoryLimit: 1, successfulJobsHistoryLimit: 3, suspend: false}}
- {of: PriorityClass, fill: {preemptionPolicy: PreemptLowerPriority}}

# Autoscalers
- {of: HorizontalPodAutoscalerSpec, fill: {minReplicas: 1}}
- of: HorizontalPodAutoscaler
  when: {apiVersion: [autoscaling/v2]}
  fill: {spec: {metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 80}}}]}}
- {of: HorizontalPodAutoscaler, when: {apiVersion: [autoscaling/v1]}, fill: {spec: {targetCPUUtilizationPercentage: 80}}}
- of: HorizontalPodAutoscalerBehavior
  fill:
    scaleUp: {selectPolicy: Max, stabilizationWindowSeconds: 0, policies: [{type: Pods, value: 4, periodSeconds: 15}, {type: Percent, value: 100, periodSeconds: 15}]}
    scaleDown: {selectPolicy: Max, policies: [{type: Percent, value: 100, periodSeconds: 15}]}

# The network
- {of: ServiceSpec, fill: {type: ClusterIP, sessionAffinity: None}}
- {of: ServiceSpec, when: {sessionAffinity: [ClientIP]}, fill: {sessionAffinityConfig: {clientIP: {timeoutSeconds: 10800}}}}
- {of: ServiceSpec, when: {clusterIP: [None], selector: [""]}, fill: {ipFamilyPolicy: RequireDualStack}}
- {of: ServiceSpec, when: {type: [ClusterIP, NodePort, LoadBalancer]}, fill: {internalTrafficPolicy: Cluster, ipFamilyPolicy: SingleStack}}
- {of: ServiceSpec, when: {type: [NodePort, LoadBalancer]}, fill: {externalTrafficPolicy: Cluster}}
- {of: ServiceSpec, when: {type: [ClusterIP], externalIPs: ["*"]}, fill: {externalTrafficPolicy: Cluster}}
- {of: ServiceSpec, when: {type: [LoadBalancer]}, fill: {allocateLoadBalancerNodePorts: true}}
- {of: NetworkPolicySpec, when: {egress: [""]}, fill: {policyTypes: [Ingress]}}
- {of: NetworkPolicySpec, when: {egress: ["*"]}, fill: {policyTypes: [Ingress, Egress]}}
- {of: IngressClassParametersReference, fill: {scope: Cluster}}

# Access and admission
- {of: Secret, fill: {type: Opaque}}
- {of: RoleRef, fill: {apiGroup: rbac.authorization.k8s.io}}
- {of: Subject, when: {kind: [User, Group], name: ["*"]}, fill: {apiGroup: rbac.authorization.k8s.io}}
- {of: MutatingWebhook ValidatingWebhook MatchResources, fill: {matchPolicy: Equivalent, namespaceSelector: {}, objectSelector: {}}}
- {of: MutatingWebhook ValidatingWebhook MutatingAdmissionPolicySpec ValidatingAdmissionPolicySpec, fill: {failurePolicy: Fail}}
- {of: MutatingWebhook ValidatingWebhook, fill: {timeoutSeconds: 10}}
- {of: MutatingWebhook, fill: {reinvocationPolicy: Never}}
- {of: RuleWithOperations NamedRuleWithOperations, fill: {scope: "*"}}
- {of: FlowSchemaSpec, fill: {matchingPrecedence: 1000}}
- {of: LimitedPriorityLevelConfiguration, fill: {nominalConcurrencyShares: 30, lendablePercent: 0}}
- {of: QueuingConfiguration, fill: {handSize: 8, queues: 64, queueLengthLimit: 50}}

# Extensions
- {of: ServiceReference APIService.spec.service CustomResourceDefinition.spec.conversion.webhook.clientConfig.service, fill: {port: 443}}
- {of: CustomResourceDefinition.spec, fill: {conversion: {strategy: None}}}
