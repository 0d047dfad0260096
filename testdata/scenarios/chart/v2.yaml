---
# Source: quarry/templates/server.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: prod-quarry-indexer
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: quarry
      app.kubernetes.io/component: server
  template:
    metadata:
      labels:
        app.kubernetes.io/name: quarry
        app.kubernetes.io/component: server
    spec:
      serviceAccountName: prod-quarry
      securityContext:
        {}
      containers:
        - name: indexer
          image: "registry.example.com/quarry/quarry:2.0.0"
          args: ["serve", "--store=/data"]
          ports:
            - {name: api, containerPort: 7400}
          resources:
            limits:
              memory: 200Mi
        - name: metrics
          image: "registry.example.com/quarry/exporter:0.4.1"
---
# Source: quarry/templates/agent.yaml
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: prod-quarry-log-collector
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: quarry
      app.kubernetes.io/component: agent
  template:
    metadata:
      labels:
        app.kubernetes.io/name: quarry
        app.kubernetes.io/component: agent
    spec:
      serviceAccountName: prod-quarry
      containers:
        - name: collector
          image: "registry.example.com/quarry/quarry:2.0.0"
          args: ["collect", "--from=/host/logs"]
          resources:
            {}
          volumeMounts:
            - {name: logs, mountPath: /host/logs, readOnly: true}
      volumes:
        - name: logs
          hostPath: {path: /var/log}
