// Package installs holds plan and capture --cluster to what kubectl and a real control plane do.
package installs
