package rename

import (
	"encoding/json"
	"testing"
)

func TestFingerprintHoldsNamesButNoValues(t *testing.T) {
	f := fingerprints(t, []byte(`
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
spec:
  selector: {matchLabels: {tier: web, app: shop}}
  template:
    spec:
      serviceAccountName: shop
      initContainers:
        - {name: setup, image: busybox, command: ["login hunter2 && exit"]}
        - {name: log, image: log, restartPolicy: Always}
      containers:
        - name: main
          image: registry.example.com/shop:1
          command: [/bin/shop, --token=hunter2]
          args: [hunter2, -phunter, -pHunter2==, --password, -hunter, -v=2, -d, "--key hunter2", "-----BEGIN", --]
          env: [{name: PASSWORD, value: hunter2}, {name: DB}, {name: DB}]
          ports: [{containerPort: 8080}]
          volumeMounts: [{name: data, mountPath: /data}]
`))[0]
	got, err := json.Marshal(f)
	want := `{"serviceAccount":"shop","selector":["app=shop","tier=web"],"containers":[` +
		`{"name":"setup","image":"busybox","init":true},{"name":"log","image":"log"},` +
		`{"name":"main","image":"registry.example.com/shop:1","command":"shop","flags":["--password","--token","-d","-v"],` +
		`"env":["DB","PASSWORD"],"ports":["8080"],"mounts":["/data"]}]}`
	if err != nil || string(got) != want {
		t.Errorf("got  %s (%v)\nwant %s", got, err, want)
	}
}
