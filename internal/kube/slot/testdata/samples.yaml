# A small object of each kind in kinds.yaml. fields.txt has what refit finds in them.
---
apiVersion: monitoring.coreos.com/v1
kind: Prometheus
metadata: {name: sample}
spec: {image: example.com/metrics:1, containers: [{name: proxy, image: example.com/proxy:1}]}
---
apiVersion: monitoring.coreos.com/v1alpha1
kind: PrometheusAgent
metadata: {name: sample}
spec: {}
---
apiVersion: monitoring.coreos.com/v1
kind: Alertmanager
metadata: {name: sample}
spec: {replicas: 2}
---
apiVersion: monitoring.coreos.com/v1
kind: ThanosRuler
metadata: {name: sample}
spec: {}
---
apiVersion: operator.victoriametrics.com/v1beta1
kind: VMCluster
metadata: {name: sample}
spec: {vmstorage: {replicaCount: 3}, vmselect: {}}
---
apiVersion: grafana.integreatly.org/v1beta1
kind: Grafana
metadata: {name: sample}
spec: {}
---
apiVersion: opentelemetry.io/v1beta1
kind: OpenTelemetryCollector
metadata: {name: sample}
spec: {mode: daemonset, targetAllocator: {enabled: true}}
---
apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata: {name: sample}
spec: {instances: 2}
---
apiVersion: acid.zalan.do/v1
kind: postgresql
metadata: {name: sample}
spec: {numberOfInstances: 1}
---
apiVersion: pxc.percona.com/v1
kind: PerconaXtraDBCluster
metadata: {name: sample}
spec: {pxc: {size: 3}, haproxy: {enabled: false}, proxysql: {enabled: true}, backup: {storages: {nightly: {type: s3}}}}
---
apiVersion: rabbitmq.com/v1beta1
kind: RabbitmqCluster
metadata: {name: sample}
spec: {}
---
apiVersion: kafka.strimzi.io/v1beta2
kind: Kafka
metadata: {name: sample}
spec: {kafka: {replicas: 3}, zookeeper: {replicas: 3}, entityOperator: {userOperator: {}}, kafkaExporter: {}}
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaNodePool
metadata: {name: sample}
spec: {replicas: 5}
---
apiVersion: ceph.rook.io/v1
kind: CephCluster
metadata: {name: sample}
spec: {storage: {useAllNodes: true, storageClassDeviceSets: [{name: fast, count: 2}]}, crashCollector: {disable: true}}
---
apiVersion: operator.tigera.io/v1
kind: Installation
metadata: {name: sample}
spec: {kubeletVolumePluginPath: None}
---
apiVersion: nvidia.com/v1
kind: ClusterPolicy
metadata: {name: sample}
spec: {driver: {enabled: false}, toolkit: {enabled: false}, gfd: {enabled: false}, dcgm: {enabled: false}, migManager: {enabled: false}}
---
apiVersion: falcon.crowdstrike.com/v1alpha1
kind: FalconNodeSensor
metadata: {name: sample}
spec: {}
---
apiVersion: falcon.crowdstrike.com/v1alpha1
kind: FalconAdmission
metadata: {name: sample}
spec: {}
---
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyProxy
metadata: {name: sample}
spec: {}
---
apiVersion: operator.knative.dev/v1beta1
kind: KnativeServing
metadata: {name: sample}
spec: {workloads: [{name: webhook, replicas: 2}]}
---
apiVersion: serving.knative.dev/v1
kind: Service
metadata: {name: sample}
spec: {template: {spec: {containers: [{image: example.com/app:1}]}}}
---
apiVersion: operator.tekton.dev/v1alpha1
kind: TektonConfig
metadata: {name: sample}
spec: {pruner: {keep: 3}}
---
apiVersion: hco.kubevirt.io/v1beta1
kind: HyperConverged
metadata: {name: sample}
spec: {}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: sample}
spec: {headGroupSpec: {template: {spec: {containers: [{name: main, image: example.com/app:1}]}}}, workerGroupSpecs: [{groupName: gpu, template: {spec: {containers: [{name: main, image: example.com/app:1}]}}}]}
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
metadata: {name: sample}
spec: {nodeSelector: {disk: ssd}, driver: {}, executor: {instances: 2}}
---
apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata: {name: sample}
spec: {taskManager: {resources: {requests: {memory: 512m}}}}
---
apiVersion: argoproj.io/v1alpha1
kind: CronWorkflow
metadata: {name: sample}
spec: {workflowSpec: {templates: [{name: all, steps: []}, {name: fetch, container: {image: example.com/app:1}}]}}
---
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata: {name: sample}
spec: {templates: [{name: sum, script: {image: example.com/python:3}}]}
---
apiVersion: argoproj.io/v1alpha1
kind: WorkflowTemplate
metadata: {name: sample}
spec: {templates: [{name: fetch, container: {image: example.com/app:1}}, {name: set, containerSet: {containers: [{name: a, image: example.com/app:1}]}}]}
---
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: sample}
spec: {replicatedJobs: [{name: train, template: {spec: {template: {spec: {containers: [{name: main, image: example.com/app:1}]}}}}}]}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledJob
metadata: {name: sample}
spec: {jobTargetRef: {template: {spec: {containers: [{name: main, image: example.com/app:1}]}}}}
---
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata: {name: sample}
spec: {install: {spec: {deployments: [{name: manager, spec: {template: {spec: {containers: [{name: main, image: example.com/app:1}]}}}}]}}}
---
apiVersion: argoproj.io/v1alpha1
kind: ClusterWorkflowTemplate
metadata: {name: sample}
spec: {templates: [{name: fetch, container: {image: example.com/app:1}}]}
---
apiVersion: sparkoperator.k8s.io/v1beta2
kind: ScheduledSparkApplication
metadata: {name: sample}
spec: {template: {image: example.com/app:1, nodeSelector: {disk: ssd}, driver: {}, executor: {instances: 2}}}
