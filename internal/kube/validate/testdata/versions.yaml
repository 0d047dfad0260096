# Samples, under the first and last version that accept them and drop nothing. Each is a whole object, a patch
# of a Deployment's pod, or a patch of the spec of another kind. With noGate, the test's server cannot stand in
# for the versions that differ from its own.

1.32 to 1.37:
  - {pod: {containers: [{name: main, env: [{name: "a:b", value: c}]}]}}
  - {pod: {containers: [{name: main, envFrom: [{prefix: "1", secretRef: {name: a}}]}]}}
  - {kind: Job, spec: {managedBy: example.com/queue}}

1.33 to 1.37:
  - {pod: {containers: [{name: main, lifecycle: {preStop: {sleep: {seconds: 0}}}}]}}
  - {pod: {dnsConfig: {searches: [_ldap.example.com]}}}
  - {pod: {dnsConfig: {searches: ["."]}}}
  - {pod: {hostUsers: false}}
  - {pod: {hostUsers: false, containers: [{name: main, securityContext: {procMount: Unmasked}}]}}
  - {pod: {securityContext: {supplementalGroupsPolicy: Strict}}}
  - {pod: {containers: [{name: main, resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]}]}}

1.34 to 1.37:
  - {pod: {resources: {limits: {cpu: "1"}}}}
  - {pod: {resourceClaims: [{name: gpu, resourceClaimName: gpu}]}}
  - {object: {apiVersion: v1, kind: Service, metadata: {name: a}, spec: {ports: [{port: 80}], trafficDistribution: PreferSameNode}}}
  - {object: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: a}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeAttributesClassName: fast}}}

1.35 to 1.37:
  - {pod: {volumes: [{name: a, emptyDir: {}}], containers: [{name: main, env: [{name: A, valueFrom: {fileKeyRef: {volumeName: a, path: env, key: A}}}]}]}}
  - {pod: {volumes: [{name: a, image: {reference: data}}]}}
  - {pod: {hostnameOverride: db.example.com}}
  - {pod: {containers: [{name: main, restartPolicy: Never}]}}
  - {pod: {containers: [{name: main, restartPolicy: Never, restartPolicyRules: [{action: Restart, exitCodes: {operator: In, values: [42]}}]}]}}
  - {object: {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: a}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}, maxReplicas: 2, behavior: {scaleUp: {tolerance: 50m}}}}}
  - {object: {apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: a}, spec: {nodeAllocatableUpdatePeriodSeconds: 60}}}
  - {noGate: true, object: {apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: a}, spec: {tokenRequests: [{audience: a}], serviceAccountTokenInSecrets: true}}}

1.36 to 1.37:
  - {object: {apiVersion: v1, kind: Service, metadata: {name: 1a}, spec: {ports: [{port: 80}], type: ClusterIP}}}
  - {noGate: true, pod: {containers: [{name: main, restartPolicy: Never, restartPolicyRules: [{action: RestartAllContainers, exitCodes: {operator: In, values: [42]}}]}]}}

1.37 to 1.37:
  - {pod: {securityContext: {seLinuxChangePolicy: MountOption}}}
  - {kind: StatefulSet, spec: {updateStrategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 2}}}}
  - {object: {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: a}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}, maxReplicas: 2, minReplicas: 0, metrics: [{type: External, external: {metric: {name: queue}, target: {type: Value, value: "1"}}}]}}}
  - {pod: {volumes: [{name: a, projected: {sources: [{clusterTrustBundle: {name: a, path: ca.crt}}]}}]}}

1.31 to 1.33:
  - {noGate: true, object: {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: a}, spec: {scaleTargetRef: {kind: Deployment, name: a}, maxReplicas: 2}}}

1.31 to 1.35:
  - {object: {apiVersion: v1, kind: Service, metadata: {name: a}, spec: {ports: [{port: 80}], type: LoadBalancer, loadBalancerSourceRanges: [10.1.2.3/8]}}}
  - {object: {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: a}, spec: {podSelector: {}, egress: [{to: [{ipBlock: {cidr: 10.1.2.3/8}}]}]}}}
  - {pod: {hostAliases: [{ip: 192.0.2.01, hostnames: [a]}]}}

1.31 to 1.37:
  - {pod: {containers: [{name: main, env: [{name: a.b-c_d, value: e}]}]}}
  - {pod: {containers: [{name: main, lifecycle: {preStop: {sleep: {seconds: 1}}}}]}}
  - {pod: {dnsConfig: {searches: [example.com., svc.cluster.local]}}}
  - {pod: {initContainers: [{name: setup, restartPolicy: Always}]}}
  - {pod: {volumes: [{name: a, persistentVolumeClaim: {claimName: a}}], containers: [{name: main, volumeDevices: [{name: a, devicePath: /dev/a}]}]}}
  - {object: {apiVersion: v1, kind: Service, metadata: {name: a}, spec: {ports: [{port: 80}], trafficDistribution: PreferClose}}}
  - {object: {apiVersion: v1, kind: Service, metadata: {name: a}, spec: {ports: [{port: 80}], sessionAffinity: ClientIP, sessionAffinityConfig: {clientIP: {timeoutSeconds: 60}}}}}
  - {kind: CronJob, spec: {schedule: "@hourly", timeZone: America/Argentina/Buenos_Aires}}
  - {kind: CronJob, spec: {schedule: "*/15 1-5 ? JAN,jul MON-FRI", timeZone: UTC}}
  - {kind: CronJob, spec: {schedule: "@every 90m"}}
  - {kind: Job, spec: {completionMode: Indexed}}
  - {kind: Job, spec: {completionMode: Indexed, completions: 4, parallelism: 2, backoffLimitPerIndex: 1, maxFailedIndexes: 4, successPolicy: {rules: [{succeededCount: 2}]}}}
  - {kind: Job, spec: {podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {containerName: setup, operator: In, values: [1, 42]}}, {action: Ignore, onPodConditions: [{type: DisruptionTarget}]}]}}}
  - {object: {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: a}, spec: {podSelector: {}, ingress: [{from: [{podSelector: {}, namespaceSelector: {}}, {ipBlock: {cidr: 10.0.0.0/8, except: [10.1.0.0/16]}}], ports: [{port: 80, endPort: 90}, {port: http}, {protocol: UDP}]}]}}}

none:
  - {kind: CronJob, spec: {schedule: "61 3 * * *"}}
  - {kind: CronJob, spec: {schedule: "0 3 * * 7"}}
  - {kind: CronJob, spec: {schedule: "@sometimes"}}
  - {kind: CronJob, spec: {schedule: "0 0 3 * * *"}}
  - {kind: CronJob, spec: {schedule: "TZ=UTC 0 3 * * *"}}
  - {kind: CronJob, spec: {schedule: "CRON_TZ=UTC 0 3 * * *"}}
  - {kind: CronJob, spec: {timeZone: Europe/Atlantis}}
  - {kind: CronJob, spec: {timeZone: Local}}
  - {kind: CronJob, spec: {timeZone: ""}}
  - {kind: CronJob, spec: {timeZone: "+02:00"}}
  - {kind: CronJob, spec: {jobTemplate: {spec: {manualSelector: true}}}}
  - {kind: CronJob, spec: {jobTemplate: {spec: {completionMode: Indexed}}}}
  - {kind: Job, spec: {completionMode: Indexed, parallelism: 2}}
  - {kind: Job, spec: {backoffLimitPerIndex: 1}}
  - {kind: Job, spec: {completionMode: Indexed, completions: 2, maxFailedIndexes: 1}}
  - {kind: Job, spec: {completionMode: Indexed, completions: 2, backoffLimitPerIndex: 1, maxFailedIndexes: 3}}
  - {kind: Job, spec: {successPolicy: {rules: [{succeededCount: 1}]}}}
  - {kind: Job, spec: {completionMode: Indexed, completions: 2, successPolicy: {rules: [{succeededCount: 3}]}}}
  - {kind: Job, spec: {managedBy: queue}}
  - {kind: Job, spec: {podReplacementPolicy: Never}}
  - {kind: Job, spec: {podFailurePolicy: {rules: [{action: FailJob}]}}}
  - {kind: Job, spec: {podFailurePolicy: {rules: [{action: FailIndex, onPodConditions: [{type: A}]}]}}}
  - {kind: Job, spec: {podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [0]}}]}}}
  - {kind: Job, spec: {podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [2, 1]}}]}}}
  - {kind: Job, spec: {podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {containerName: gone, operator: In, values: [1]}}]}}}
  - {kind: Job, spec: {template: {spec: {containers: [{name: main, resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]}]}}}}
  - {pod: {dnsConfig: {searches: [Example.com]}}}
  - {pod: {dnsConfig: {searches: ["a b"]}}}
  - {pod: {dnsConfig: {searches: [""]}}}
  - {pod: {hostnameOverride: a, hostNetwork: true}}
  - {pod: {hostnameOverride: Not A Name}}
  - {pod: {resourceClaims: [{name: gpu}]}}
  - {pod: {tolerations: [{key: tier, operator: Gt, value: "1"}]}}
  - {pod: {hostUsers: false, hostNetwork: true}}
  - {pod: {volumes: [{name: a, nfs: {server: example.com, path: data}}]}}
  - {pod: {volumes: [{name: a, image: {reference: data, pullPolicy: Sometimes}}]}}
  - {pod: {volumes: [{name: a, emptyDir: {mode: 448}}]}}
  - {pod: {volumes: [{name: a, hostPath: {path: /a}}], containers: [{name: main, env: [{name: A, valueFrom: {fileKeyRef: {volumeName: a, path: env, key: A}}}]}]}}
  - {pod: {volumes: [{name: a, emptyDir: {}}], containers: [{name: main, volumeDevices: [{name: a, devicePath: /dev/a}]}]}}
  - {pod: {volumes: [{name: a, persistentVolumeClaim: {claimName: a}}], containers: [{name: main, volumeDevices: [{name: a, devicePath: /dev/a}], volumeMounts: [{name: a, mountPath: /a}]}]}}
  - {pod: {containers: [{name: main, env: [{name: a=b, value: c}]}]}}
  - {pod: {containers: [{name: main, restartPolicyRules: [{action: Restart, exitCodes: {operator: In, values: [42]}}]}]}}
  - {pod: {containers: [{name: main, restartPolicy: Sometimes}]}}
  - {pod: {containers: [{name: main, lifecycle: {stopSignal: SIGQUIT}}]}}
  - {kind: StatefulSet, spec: {updateStrategy: {type: Recreate}}}
  - {kind: StatefulSet, spec: {updateStrategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 0}}}}
  - {object: {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: a}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}, maxReplicas: 2, minReplicas: 0}}}
  - {object: {apiVersion: v1, kind: Service, metadata: {name: a}, spec: {ports: [{port: 80}], externalIPs: [127.0.0.1]}}}
  - {object: {apiVersion: v1, kind: Service, metadata: {name: a}, spec: {ports: [{port: 80}], trafficDistribution: Nearby}}}
  - {object: {apiVersion: v1, kind: Service, metadata: {name: a}, spec: {ports: [{port: 80}], sessionAffinity: ClientIP, sessionAffinityConfig: {clientIP: {timeoutSeconds: 86401}}}}}
  - {object: {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: a}, spec: {podSelector: {}, egress: [{to: [{ipBlock: {cidr: 192.0.2.1}}]}]}}}
  - {object: {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: a}, spec: {podSelector: {}, egress: [{to: [{ipBlock: {cidr: 10.0.0.0/8, except: [192.0.2.0/24]}}]}]}}}
  - {object: {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: a}, spec: {podSelector: {}, egress: [{to: [{podSelector: {}, ipBlock: {cidr: 10.0.0.0/8}}]}]}}}
  - {object: {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: a}, spec: {podSelector: {}, egress: [{to: [{}]}]}}}
  - {object: {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: a}, spec: {podSelector: {}, egress: [{ports: [{port: 90, endPort: 80}]}]}}}
  - {object: {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: a}, spec: {podSelector: {}, policyTypes: [egress]}}}
  - {object: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: a}, spec: {accessModes: [ReadWriteOnce, ReadWriteOncePod], resources: {requests: {storage: 1Gi}}}}}
