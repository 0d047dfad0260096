# Where operators keep the settings of their pods. docs/kinds.md describes the keys.
# Of two rows for one component, the first that applies counts. Each kind has a sample in testdata.
kinds:
  # Prometheus Operator
  - &prometheus
    kind: Prometheus.monitoring.coreos.com
    component: prometheus
    at: spec
    has: [topologySpreadConstraints, schedulerName, imagePullSecrets, podSecurityContext, volumes, sidecars, initContainers, replicas, imagePullPolicy, volumeMounts]
    podLabels: podMetadata.labels
    podAnnotations: podMetadata.annotations
    # An entry under containers is merged over the operator's container of that name.
    resources: containers[name=prometheus].resources | resources
    image: containers[name=prometheus].image | image
    operatorLabels: {app.kubernetes.io/name: prometheus, app.kubernetes.io/instance: "{name}"}
    unseen: a config-reloader sidecar, and replicas more pods for each further shard
  - <<: *prometheus
    kind: PrometheusAgent.monitoring.coreos.com
    operatorLabels: {app.kubernetes.io/name: prometheus-agent, app.kubernetes.io/instance: "{name}"}
  - <<: *prometheus
    kind: Alertmanager.monitoring.coreos.com
    component: alertmanager
    resources: containers[name=alertmanager].resources | resources
    image: containers[name=alertmanager].image | image
    operatorLabels: {app.kubernetes.io/name: alertmanager, app.kubernetes.io/instance: "{name}"}
    unseen: a config-reloader sidecar
  - <<: *prometheus
    kind: ThanosRuler.monitoring.coreos.com
    component: thanos-ruler
    resources: containers[name=thanos-ruler].resources | resources
    image: containers[name=thanos-ruler].image | image
    operatorLabels: {app.kubernetes.io/name: thanos-ruler, app.kubernetes.io/instance: "{name}"}
    unseen: a config-reloader sidecar

  # VictoriaMetrics
  - kind: VMCluster.operator.victoriametrics.com
    at: spec.{}
    each: [vmstorage, vmselect, vminsert]
    has: [topologySpreadConstraints, runtimeClassName, schedulerName, imagePullSecrets, volumes, resources, volumeMounts]
    podLabels: podMetadata.labels
    podAnnotations: podMetadata.annotations
    replicas: replicaCount
    env: extraEnvs
    operatorLabels: {app.kubernetes.io/name: "{}", app.kubernetes.io/instance: "{name}"}
    unseen: its own default for a resource that has neither a request nor a limit

  # Grafana merges a partial template into its own, by container name.
  - kind: Grafana.grafana.integreatly.org
    component: grafana
    at: spec.deployment.spec
    always: true
    unless: .spec.external
    template: template
    container: grafana
    replicas: replicas
    operatorLabels: {app: "{name}"}
    unseen: its default requests and limits, where you set none

  # OpenTelemetry
  - &collector
    kind: OpenTelemetryCollector.opentelemetry.io
    component: collector
    at: spec
    unless: mode=daemonset | mode=sidecar
    container: otc-container
    has: [topologySpreadConstraints, volumes, initContainers, replicas, resources, image, imagePullPolicy, env, securityContext, volumeMounts]
    podSecurityContext: podSecurityContext
    podAnnotations: podAnnotations
    operatorLabels: {app.kubernetes.io/name: "{name}-collector", app.kubernetes.io/component: opentelemetry-collector}
    # The CRD's rules about placement fail without a mode, unless the operator's webhook has filled it in.
    requires: {mode: deployment}
  - <<: *collector
    when: mode=daemonset
    unless: ""
    daemonSet: true
    lacks: [replicas, topologySpreadConstraints]
  - kind: OpenTelemetryCollector.opentelemetry.io
    at: spec.targetAllocator
    when: enabled
    container: ta-container
    has: [topologySpreadConstraints, replicas, resources, image, env, securityContext]
    lacks: [priorityClassName]
    podSecurityContext: podSecurityContext

  # CloudNativePG
  - kind: Cluster.postgresql.cnpg.io
    component: instances
    at: spec
    container: postgres
    has: [topologySpreadConstraints, schedulerName, imagePullSecrets, resources, imagePullPolicy, env, securityContext]
    lacks: [affinity]
    podSecurityContext: podSecurityContext
    nodeSelector: affinity.nodeSelector
    tolerations: affinity.tolerations
    nodeAffinity: affinity.nodeAffinity
    podAffinity: affinity.additionalPodAffinity
    podAntiAffinity: affinity.additionalPodAntiAffinity
    replicas: instances
    image: imageName
    instead:
      podLabels: inheritedMetadata labels all of the cluster's objects, so set that with an objects patch
      podAnnotations: inheritedMetadata annotates all of the cluster's objects, so set that with an objects patch
    operatorLabels: {cnpg.io/cluster: "{name}"}
    unseen: an anti-affinity between the instances, which is only preferred unless podAntiAffinityType says otherwise

  # Zalando's Postgres operator
  - kind: postgresql.acid.zalan.do
    component: postgres
    at: spec
    has: [nodeAffinity, topologySpreadConstraints, schedulerName, resources, env]
    lacks: [nodeSelector, affinity]
    priorityClassName: podPriorityClassName
    podAnnotations: podAnnotations
    replicas: numberOfInstances
    image: dockerImage
    resourceNames: [cpu, memory, hugepages-1Gi, hugepages-2Mi]
    unseen: the default resources, anti-affinity and node readiness label of its own configuration

  # Percona XtraDB Cluster
  - &pxc
    kind: PerconaXtraDBCluster.pxc.percona.com
    at: spec.pxc
    has: [topologySpreadConstraints, runtimeClassName, schedulerName, imagePullSecrets, podLabels, podAnnotations, resources, image, imagePullPolicy]
    affinity: affinity.advanced
    podSecurityContext: podSecurityContext
    securityContext: containerSecurityContext
    replicas: size
    operatorLabels: {app.kubernetes.io/instance: "{name}", app.kubernetes.io/component: pxc}
    caveats:
      - settings: [affinity]
        text: the operator then ignores antiAffinityTopologyKey, so the pods may share a node unless you add a podAntiAffinity
        warning: true
    unseen: the anti-affinity of antiAffinityTopologyKey, and sidecars for logs and monitoring
  - <<: *pxc
    at: spec.{}
    each: [haproxy, proxysql]
    when: enabled
    operatorLabels: {app.kubernetes.io/instance: "{name}", app.kubernetes.io/component: "{}"}
  - kind: PerconaXtraDBCluster.pxc.percona.com
    component: backup/{}
    at: spec.backup.storages.*
    container: xtrabackup
    has: [topologySpreadConstraints, runtimeClassName, schedulerName, podLabels, podAnnotations, resources]
    podSecurityContext: podSecurityContext
    securityContext: containerSecurityContext

  # RabbitMQ
  - kind: RabbitmqCluster.rabbitmq.com
    component: server
    at: spec
    always: true
    container: rabbitmq
    pod: override.statefulSet.spec.template.spec
    has: [topologySpreadConstraints, runtimeClassName, schedulerName]
    podLabels: override.statefulSet.spec.template.metadata.labels
    podAnnotations: override.statefulSet.spec.template.metadata.annotations
    resources: override.statefulSet.spec.template.spec.containers[name=rabbitmq].resources | resources
    image: override.statefulSet.spec.template.spec.containers[name=rabbitmq].image | image
    tolerations: override.statefulSet.spec.template.spec.tolerations | tolerations
    affinity: override.statefulSet.spec.template.spec.affinity | affinity
    replicas: override.statefulSet.spec.replicas | replicas
    imagePullSecrets: imagePullSecrets
    defaults: {resources: {requests: {cpu: 1, memory: 2Gi}, limits: {cpu: 2, memory: 2Gi}}}
    requires: {override.statefulSet.spec.template.spec.containers: "[]"}
    operatorLabels: {app.kubernetes.io/name: "{name}"}

  # Strimzi. A block that is absent is switched off.
  - &strimzi
    kind: Kafka.kafka.strimzi.io
    at: spec.kafka
    when: replicas
    pod: template.pod
    has: [topologySpreadConstraints, schedulerName, imagePullSecrets, podSecurityContext, replicas, resources, image]
    lacks: [nodeSelector]
    podLabels: template.pod.metadata.labels
    podAnnotations: template.pod.metadata.annotations
    operatorLabels: {strimzi.io/name: "{name}-kafka"}
  - <<: *strimzi
    when: ""
    lacks: [nodeSelector, replicas, resources]
    instead: {replicas: set it on the KafkaNodePool objects, resources: set it on the KafkaNodePool objects}
  - <<: *strimzi
    at: spec.zookeeper
    when: ""
    operatorLabels: {strimzi.io/name: "{name}-zookeeper"}
  - <<: *strimzi
    at: spec.entityOperator
    when: ""
    operatorLabels: {strimzi.io/name: "{name}-entity-operator"}
    lacks: [nodeSelector, replicas, resources, image]
    containers: [topicOperator, userOperator]
  - <<: *strimzi
    at: spec.{}
    each: [cruiseControl, kafkaExporter]
    when: ""
    operatorLabels: {}
    lacks: [nodeSelector, replicas]
  - <<: *strimzi
    kind: KafkaNodePool.kafka.strimzi.io
    component: pool
    at: spec
    when: ""
    container: kafka
    operatorLabels: {strimzi.io/pool-name: "{name}"}
    lacks: [nodeSelector, image]
    caveats:
      - settings: [tolerations, affinity, topologySpreadConstraints, priorityClassName, schedulerName, imagePullSecrets, podSecurityContext, podLabels, podAnnotations]
        text: a pool's template.pod replaces all of its Kafka's, and so loses what that has
        unless: template.pod
        replaces: Kafka.kafka.strimzi.io/spec.kafka.template.pod
      - settings: [resources]
        text: a pool's resources replace all of its Kafka's, and so lose the requests and limits there
        replaces: Kafka.kafka.strimzi.io/spec.kafka.resources

  # Rook adds a daemon's tolerations to those of placement.all. All else of the daemon's replaces it.
  - &ceph
    kind: CephCluster.ceph.rook.io
    component: "{}"
    at: spec
    each: [mon, mgr]
    unless: external.enable
    pod: placement.{}
    has: [nodeAffinity, podAffinity, podAntiAffinity, topologySpreadConstraints]
    lacks: [nodeSelector, affinity]
    priorityClassName: priorityClassNames.{}
    replicas: "{}.count"
    resources: resources.{}
    adds: {tolerations: .spec.placement.all.tolerations}
    inherits:
      nodeAffinity: .spec.placement.all.nodeAffinity
      podAffinity: .spec.placement.all.podAffinity
      podAntiAffinity: .spec.placement.all.podAntiAffinity
      topologySpreadConstraints: .spec.placement.all.topologySpreadConstraints
      priorityClassName: .spec.priorityClassNames.all
    operatorLabels: {app: "rook-ceph-{}"}
    unseen: an anti-affinity between the daemons, unless allowMultiplePerNode is set
  - &cephOSD
    <<: *ceph
    each: [osd]
    when: storage.useAllNodes | storage.nodes
    daemonSet: true
    priorityClassName: priorityClassNames.osd
    lacks: [nodeSelector, affinity, replicas]
    operatorLabels: {}
    unseen: a pin of each pod to the node that has its disk
    overriddenBy: {resources: resources.osd-* | storage.nodes.*.resources}
  - &cephPrepare {<<: *cephOSD, each: [prepareosd], overriddenBy: {}}
  - &cephSet
    <<: *cephPrepare
    component: osd/{}
    at: spec.storage.storageClassDeviceSets[name=*]
    each: []
    when: ""
    daemonSet: false
    container: osd
    pod: placement
    lacks: [nodeSelector, affinity]
    priorityClassName: .spec.priorityClassNames.osd
    replicas: count
    resources: resources
    # Rook ANDs a set's node affinity with that of placement.all.
    inherits: {priorityClassName: .spec.priorityClassNames.all, resources: .spec.resources.osd}
    unseen: the affinity of placement.all, and the zone of each pod's volume
  - <<: *cephSet
    component: prepareosd/{}
    container: prepareosd
    pod: preparePlacement | placement
    lacks: [nodeSelector, affinity, replicas]
    resources: .spec.resources.prepareosd
    inherits: {priorityClassName: .spec.priorityClassNames.all}
  - kind: CephCluster.ceph.rook.io
    component: crashcollector
    at: spec
    unless: crashCollector.disable | external.enable
    lacks: [nodeSelector, tolerations, affinity]
    priorityClassName: priorityClassNames.crashcollector
    resources: resources.crashcollector
    inherits: {priorityClassName: priorityClassNames.all}
    instead:
      nodeSelector: it runs beside the other daemons, wherever they are
      tolerations: it takes those of the daemons that it runs beside

  # Calico's operator runs these whether or not they are mentioned, and replaces its own tolerations with any that are given.
  - &calico
    kind: Installation.operator.tigera.io
    component: calico-node
    at: spec.calicoNodeDaemonSet.spec.template.spec
    always: true
    daemonSet: true
    lacks: [priorityClassName]
    resources: containers[name=calico-node].resources
    inherits: {resources: ".spec.componentResources[componentName=Node].resourceRequirements"}
    operatorLabels: {k8s-app: calico-node}
    defaults:
      tolerations:
        - {key: CriticalAddonsOnly, operator: Exists}
        - {operator: Exists, effect: NoSchedule}
        - {operator: Exists, effect: NoExecute}
    caveats:
      - {settings: [affinity], text: "it replaces any affinity of the operator's own, which some platforms have", warning: true}
    unseen: a selector for Linux nodes
  - <<: *calico
    component: calico-csi
    at: spec.csiNodeDriverDaemonSet.spec.template.spec
    unless: .spec.kubeletVolumePluginPath=None
    resources: containers[name=calico-csi].resources
    inherits: {}
    operatorLabels: {k8s-app: csi-node-driver}
  - &typha
    <<: *calico
    component: calico-typha
    at: spec.typhaDeployment.spec.template.spec
    unless: .spec.controlPlaneTolerations
    daemonSet: false
    has: [topologySpreadConstraints]
    resources: containers[name=calico-typha].resources
    inherits: &typhaInherits {affinity: .spec.typhaAffinity, resources: ".spec.componentResources[componentName=Typha].resourceRequirements"}
    operatorLabels: {k8s-app: calico-typha}
    unseen: more pods as the cluster grows, each on a node of its own
  - <<: *typha
    unless: ""
    defaults: {}
    inherits: {<<: *typhaInherits, tolerations: .spec.controlPlaneTolerations}
  - <<: *calico
    component: calico-kube-controllers
    at: spec.calicoKubeControllersDeployment.spec.template.spec
    daemonSet: false
    resources: containers[name=calico-kube-controllers].resources
    inherits:
      tolerations: .spec.controlPlaneTolerations
      nodeSelector: .spec.controlPlaneNodeSelector
      resources: .spec.componentResources[componentName=KubeControllers].resourceRequirements
    operatorLabels: {k8s-app: calico-kube-controllers}
    defaults:
      tolerations:
        - {key: CriticalAddonsOnly, operator: Exists}
        - {key: node-role.kubernetes.io/master, effect: NoSchedule}
        - {key: node-role.kubernetes.io/control-plane, effect: NoSchedule}

  # NVIDIA's GPU operator has one list of tolerations for all its DaemonSets.
  - &nvidia
    kind: ClusterPolicy.nvidia.com
    at: spec.{}
    each: [driver, toolkit, devicePlugin, gfd, dcgm, dcgmExporter, migManager, validator]
    always: true
    unless: enabled=false
    daemonSet: true
    pod: .spec.daemonsets
    has: [podLabels, podAnnotations, resources, imagePullPolicy, env]
    lacks: [nodeSelector, affinity]
    defaults: {tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]}
    instead: {nodeSelector: the operator picks the nodes that have a GPU, affinity: the operator picks the nodes that have a GPU}
    unseen: a selector for the nodes that have a GPU
  - <<: *nvidia
    each: [nodeStatusExporter]
    when: enabled
  - <<: *nvidia
    each: [vgpuManager, vgpuDeviceManager, vfioManager, sandboxDevicePlugin]
    always: false
    when: .spec.sandboxWorkloads.enabled

  # CrowdStrike Falcon
  - kind: FalconNodeSensor.falcon.crowdstrike.com
    component: sensor
    at: spec.node
    always: true
    daemonSet: true
    has: [nodeAffinity, imagePullSecrets, resources, image, imagePullPolicy]
    lacks: [nodeSelector, affinity]
    priorityClassName: priorityClass.name
    resourceNames: [cpu, memory, ephemeral-storage]
    defaults:
      tolerations:
        - {key: node-role.kubernetes.io/master, operator: Exists, effect: NoSchedule}
        - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
        - {key: node-role.kubernetes.io/infra, operator: Exists, effect: NoSchedule}
    unseen: a selector for Linux nodes
  - kind: FalconAdmission.falcon.crowdstrike.com
    component: admission
    at: spec.admissionConfig
    always: true
    has: [nodeAffinity, imagePullSecrets, resources, imagePullPolicy]
    lacks: [nodeSelector, affinity, priorityClassName]
    image: .spec.image
    defaults: {resources: {requests: {cpu: 100m, memory: 256Mi}, limits: {memory: 256Mi}}}
    instead: {replicas: "the operator ignores its replicas, and runs one pod"}
    unseen: two sidecars

  # Envoy Gateway
  - &envoy
    kind: EnvoyProxy.gateway.envoyproxy.io
    component: envoy
    at: spec.provider.kubernetes.envoyDaemonSet
    daemonSet: true
    pod: pod
    has: [topologySpreadConstraints, imagePullSecrets, podSecurityContext, volumes, podLabels, podAnnotations]
    resources: container.resources
    image: container.image
    env: container.env
    securityContext: container.securityContext
    volumeMounts: container.volumeMounts
    defaults: {resources: {requests: {cpu: 100m, memory: 512Mi}}}
    requires: {.spec.provider.type: Kubernetes}
    unseen: a shutdown-manager sidecar, and as many pods again for each further Gateway
  - <<: *envoy
    at: spec.provider.kubernetes.envoyDeployment
    always: true
    unless: .spec.provider.type=Host | .spec.provider.type=Custom
    daemonSet: false
    replicas: replicas

  # Knative
  - &knative
    kind: KnativeServing.operator.knative.dev
    component: "{}"
    at: spec.workloads[name={}]
    each: [controller, activator, autoscaler, autoscaler-hpa, webhook]
    always: true
    has: [topologySpreadConstraints, podLabels, podAnnotations, replicas]
    lacks: [priorityClassName]
    resources: resources[container={}]
    inherits: {replicas: .spec.high-availability.replicas}
    caveats:
      - {settings: [tolerations, affinity], text: "it replaces the Deployment's own, which the operator holds and refit cannot see", warning: true}
    unseen: the requests and affinity of its own Deployments
  - <<: *knative
    at: spec.workloads[name=*]
    each: []
    always: false
    container: main
    lacks: [priorityClassName, resources]
    instead: {resources: "refit does not know the name of its container, so set them with an objects patch"}
  - kind: Service.serving.knative.dev
    at: spec
    template: template
    container: user-container
    caveats:
      - settings: [nodeSelector, tolerations, affinity, topologySpreadConstraints, priorityClassName, runtimeClassName, schedulerName]
        text: Knative refuses this until its kubernetes.podspec flag is enabled in the ConfigMap config-features
    unseen: a queue-proxy sidecar

  # Tekton has one selector, list of tolerations and priority for all its pods.
  - kind: TektonConfig.operator.tekton.dev
    component: "{}"
    at: spec.pipeline.options.deployments.{}.spec
    each: [tekton-pipelines-controller]
    always: true
    container: "{}"
    pod: template.spec
    has: [topologySpreadConstraints, replicas]
    nodeSelector: template.spec.nodeSelector | .spec.config.nodeSelector
    tolerations: template.spec.tolerations | .spec.config.tolerations
    priorityClassName: template.spec.priorityClassName | .spec.config.priorityClassName
    resources: template.spec.containers[name={}].resources
    inherits: {replicas: .spec.pipeline.performance.replicas}
    caveats:
      - {settings: [tolerations, affinity], text: "it replaces the Deployments' own, which the operator holds and refit cannot see", warning: true}
    unseen: Tekton's other Deployments, which share the selector, tolerations and priority
  - kind: TektonConfig.operator.tekton.dev
    at: spec.pruner
    unless: disabled
    pod: .spec.config
    lacks: [affinity]
    instead: {resources: its resources key lists the kinds to prune}

  # KubeVirt places two classes of many workloads.
  - &kubevirt
    kind: HyperConverged.hco.kubevirt.io
    component: infra
    at: spec.deployment.nodePlacements.infra
    always: true
    when: .apiVersion=hco.kubevirt.io/v1
    lacks: [priorityClassName]
    unseen: many workloads, all placed by this one block
  - <<: *kubevirt
    component: workload
    at: spec.deployment.nodePlacements.workload
    daemonSet: true
  - <<: *kubevirt
    at: spec.infra.nodePlacement
    when: .apiVersion=hco.kubevirt.io/v1beta1
  - <<: *kubevirt
    component: workload
    at: spec.workloads.nodePlacement
    when: .apiVersion=hco.kubevirt.io/v1beta1
    daemonSet: true

  # Ray
  - {kind: RayCluster.ray.io, component: head, at: spec.headGroupSpec, template: template}
  - {kind: RayCluster.ray.io, at: "spec.workerGroupSpecs[groupName=*]", template: template, replicas: replicas}

  # Spark takes a selector for the whole application or for each part, and not both.
  - &spark
    kind: SparkApplication.sparkoperator.k8s.io
    at: spec.driver
    has: [schedulerName, podLabels, podAnnotations, env, securityContext]
    nodeSelector: .spec.nodeSelector | nodeSelector
    podSecurityContext: podSecurityContext
    image: image | .spec.image
    instead: {resources: "set its cores, coreLimit and memory with an objects patch"}
    unseen: requests from cores and memory
  - <<: *spark
    at: spec.executor
    replicas: instances
  - &scheduledSpark
    <<: *spark
    kind: ScheduledSparkApplication.sparkoperator.k8s.io
    at: spec.template.driver
    nodeSelector: .spec.template.nodeSelector | nodeSelector
    image: image | .spec.template.image
  - <<: *scheduledSpark
    at: spec.template.executor
    replicas: instances

  # Flink merges each part's template over the shared one, and lists by position.
  - &flink
    kind: FlinkDeployment.flink.apache.org
    at: spec.{}
    each: [jobManager, taskManager]
    always: true
    unless: resource
    container: flink-main-container
    pod: podTemplate.spec
    has: [topologySpreadConstraints, runtimeClassName, schedulerName, imagePullSecrets, replicas, resources]
    image: .spec.image
    resourceNames: [cpu, memory, ephemeral-storage]
    jvmMemory: true
    inherits:
      nodeSelector: .spec.podTemplate.spec.nodeSelector
      tolerations: .spec.podTemplate.spec.tolerations
      affinity: .spec.podTemplate.spec.affinity
      topologySpreadConstraints: .spec.podTemplate.spec.topologySpreadConstraints
      priorityClassName: .spec.podTemplate.spec.priorityClassName
      imagePullSecrets: .spec.podTemplate.spec.imagePullSecrets
    unseen: the other containers of the pod templates
  - <<: *flink
    unless: ""
    lacks: [resources]
    instead: {resources: "it has the older key resource, so set cpu and memory there with an objects patch"}
    unseen: requests from resource, and the other containers of the pod templates

  # Argo Workflows. A template's placement replaces the workflow's.
  - &argo
    kind: CronWorkflow.argoproj.io
    at: spec.workflowSpec.templates[name=*]
    when: container
    container: main
    has: [schedulerName]
    podLabels: metadata.labels
    podAnnotations: metadata.annotations
    resources: container.resources
    image: container.image
    inherits:
      nodeSelector: .spec.workflowSpec.nodeSelector
      tolerations: .spec.workflowSpec.tolerations
      affinity: .spec.workflowSpec.affinity
      priorityClassName: .spec.workflowSpec.podPriorityClassName
    unseen: an init container and a wait sidecar
  - &argoScript {<<: *argo, when: script, resources: script.resources, image: script.image}
  - &argoOther {<<: *argo, when: containerSet | resource | data, lacks: [resources, image], sidecars: containerSet.containers}
  - &argoReference
    kind: CronWorkflow.argoproj.io
    component: workflow
    at: spec.workflowSpec
    when: workflowTemplateRef
    container: main
    priorityClassName: podPriorityClassName
    caveats:
      - {settings: [tolerations], text: they replace any that the WorkflowTemplate has for the whole workflow}
    unseen: all that the WorkflowTemplate states
  - <<: [&workflow {kind: Workflow.argoproj.io, at: "spec.templates[name=*]", inherits: {
      nodeSelector: .spec.nodeSelector, tolerations: .spec.tolerations, affinity: .spec.affinity, priorityClassName: .spec.podPriorityClassName}}, *argo]
  - <<: [*workflow, *argoScript]
  - <<: [*workflow, *argoOther]
  - {<<: *argoReference, kind: Workflow.argoproj.io, at: spec}
  - {<<: [*workflow, *argo], kind: WorkflowTemplate.argoproj.io}
  - {<<: [*workflow, *argoScript], kind: WorkflowTemplate.argoproj.io}
  - {<<: [*workflow, *argoOther], kind: WorkflowTemplate.argoproj.io}
  - {<<: [*workflow, *argo], kind: ClusterWorkflowTemplate.argoproj.io}
  - {<<: [*workflow, *argoScript], kind: ClusterWorkflowTemplate.argoproj.io}
  - {<<: [*workflow, *argoOther], kind: ClusterWorkflowTemplate.argoproj.io}

  # Whole pod templates whose replicas or names lie elsewhere than refit would look.
  - {kind: JobSet.jobset.x-k8s.io, at: "spec.replicatedJobs[name=*]", template: template.spec.template, replicas: replicas, unseen: the parallelism of each Job}
  - {kind: ScaledJob.keda.sh, component: job, at: spec.jobTargetRef, template: template, requires: {template.spec.containers: "[]"}, unseen: "more Jobs, as the triggers ask"}
  - {kind: ClusterServiceVersion.operators.coreos.com, at: "spec.install.spec.deployments[name=*].spec", template: template, replicas: replicas}
