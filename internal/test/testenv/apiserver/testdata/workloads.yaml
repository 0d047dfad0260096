apiVersion: apps/v1
kind: Deployment
metadata: {name: app}
spec:
  selector: {matchLabels: {app: app}}
  template:
    metadata: {labels: {app: app}}
    spec:
      initContainers:
        - {name: setup, image: "registry.example.com/setup:1"}
      containers:
        - {name: main, image: "registry.example.com/app:1"}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: app}
spec:
  selector: {matchLabels: {app: app}}
  template:
    metadata: {labels: {app: app}}
    spec:
      initContainers:
        - {name: setup, image: "registry.example.com/setup:1"}
      containers:
        - {name: main, image: "registry.example.com/app:1"}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: app}
spec:
  selector: {matchLabels: {app: app}}
  template:
    metadata: {labels: {app: app}}
    spec:
      initContainers:
        - {name: setup, image: "registry.example.com/setup:1"}
      containers:
        - {name: main, image: "registry.example.com/app:1"}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: app}
spec:
  selector: {matchLabels: {app: app}}
  template:
    metadata: {labels: {app: app}}
    spec:
      initContainers:
        - {name: setup, image: "registry.example.com/setup:1"}
      containers:
        - {name: main, image: "registry.example.com/app:1"}
---
apiVersion: v1
kind: ReplicationController
metadata: {name: app}
spec:
  selector: {app: app}
  template:
    metadata: {labels: {app: app}}
    spec:
      initContainers:
        - {name: setup, image: "registry.example.com/setup:1"}
      containers:
        - {name: main, image: "registry.example.com/app:1"}
---
apiVersion: batch/v1
kind: Job
metadata: {name: app}
spec:
  template:
    metadata: {labels: {app: app}}
    spec:
      restartPolicy: Never
      initContainers:
        - {name: setup, image: "registry.example.com/setup:1"}
      containers:
        - {name: main, image: "registry.example.com/app:1"}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: app}
spec:
  schedule: "0 3 * * *"
  jobTemplate:
    spec:
      template:
        metadata: {labels: {app: app}}
        spec:
          restartPolicy: OnFailure
          initContainers:
            - {name: setup, image: "registry.example.com/setup:1"}
          containers:
            - {name: main, image: "registry.example.com/app:1"}
---
apiVersion: v1
kind: Pod
metadata: {name: app, labels: {app: app}}
spec:
  initContainers:
    - {name: setup, image: "registry.example.com/setup:1"}
  containers:
    - {name: main, image: "registry.example.com/app:1"}
