// Package installs tests plan and capture --cluster against kubectl and a real control plane.
package installs
