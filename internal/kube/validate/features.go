package validate

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"

	"refit/internal/kube"
	"refit/internal/kube/apitypes"
	"refit/internal/yaml/tree"
)

// feature is a difference between the versions that refit knows. Its name is that of its feature gate, if it has one.
type feature string

// The features that a rule asks about.
const (
	containerRestartRules feature = "ContainerRestartRules"
	envFiles              feature = "EnvFiles"
	hostNetworkWithUsers  feature = "UserNamespacesHostNetworkSupport"
	moreTrafficChoices    feature = "PreferSameTrafficDistribution"
	relaxedEnvNames       feature = "RelaxedEnvironmentVariableValidation"
	relaxedSearchDomains  feature = "RelaxedDNSSearchValidation"
	relaxedServiceNames   feature = "RelaxedServiceNameValidation"
	restartAllContainers  feature = "RestartAllContainersOnContainerExits"
	scaleToZero           feature = "HPAScaleToZero"
	seLinuxMount          feature = "SELinuxMount"
	statefulSetRecreate   feature = "StatefulSetRecreateStrategy"
	strictAddresses       feature = "StrictIPCIDRValidation"
	tolerationComparisons feature = "TaintTolerationComparisonOperators"
	zeroSleep             feature = "PodLifecycleSleepActionAllowZero"

	// These tighten validation, and have no gate.
	strictAffinityValues feature = "label values in a required node affinity"
	strictDevices        feature = "no block device in a user namespace"
	strictImageVolumes   feature = "a reference in a template's image volume"
	strictInitResizing   feature = "no restart to resize an init container"
	strictScaleTargets   feature = "an API group in scaleTargetRef"
)

// history says which versions have a feature.
type history struct {
	// added is the first version that knows of it, and on the first that has it by default.
	added, on kube.Version
	// fields, as GoType.name, are unknown before added, and silently dropped before on.
	fields []string
	// noLoss is the value of those fields that means the same as leaving them out.
	noLoss string
}

// notYet is the on of a feature that is off by default up to [kube.NewestVersion].
const notYet kube.Version = math.MaxInt

// features is all that differs between versions, apart from [apis] and Pod Security. The numbers are
// those of pkg/features/kube_features.go in Kubernetes.
var features = map[feature]history{
	"JobManagedBy":  {added: 30, on: 32, fields: []string{"JobSpec.managedBy"}},
	relaxedEnvNames: {added: 30, on: 32},

	"InPlacePodVerticalScaling": {added: 27, on: 33, fields: []string{"Container.resizePolicy"}},
	"ProcMountType":             {added: 12, on: 33, fields: []string{"SecurityContext.procMount"}, noLoss: "Default"},
	"SELinuxChangePolicy":       {added: 32, on: 33, fields: []string{"PodSecurityContext.seLinuxChangePolicy"}, noLoss: "Recursive"},
	"SupplementalGroupsPolicy":  {added: 31, on: 33, fields: []string{"PodSecurityContext.supplementalGroupsPolicy"}, noLoss: "Merge"},
	"UserNamespacesSupport":     {added: 25, on: 33, fields: []string{"PodSpec.hostUsers"}, noLoss: "true"},
	relaxedSearchDomains:        {added: 32, on: 33},
	zeroSleep:                   {added: 32, on: 33},
	strictAffinityValues:        {added: 33, on: 33},

	"DynamicResourceAllocation": {added: 26, on: 34, fields: []string{"PodSpec.resourceClaims", "ResourceRequirements.claims"}},
	"PodLevelResources":         {added: 32, on: 34, fields: []string{"PodSpec.resources"}},
	"VolumeAttributesClass": {added: 29, on: 34, fields: []string{
		"PersistentVolumeClaimSpec.volumeAttributesClassName", "PersistentVolumeSpec.volumeAttributesClassName",
	}},
	moreTrafficChoices: {added: 33, on: 34},
	strictDevices:      {added: 34, on: 34},
	strictScaleTargets: {added: 34, on: 34},

	"CSIServiceAccountTokenSecrets":  {added: 35, on: 35, fields: []string{"CSIDriverSpec.serviceAccountTokenInSecrets"}},
	"HostnameOverride":               {added: 34, on: 35, fields: []string{"PodSpec.hostnameOverride"}},
	"HPAConfigurableTolerance":       {added: 33, on: 35, fields: []string{"HPAScalingRules.tolerance"}},
	"ImageVolume":                    {added: 31, on: 35, fields: []string{"Volume.image"}},
	"MutableCSINodeAllocatableCount": {added: 33, on: 35, fields: []string{"CSIDriverSpec.nodeAllocatableUpdatePeriodSeconds"}},
	containerRestartRules:            {added: 34, on: 35, fields: []string{"Container.restartPolicyRules"}},
	envFiles:                         {added: 34, on: 35},

	relaxedServiceNames:  {added: 34, on: 36},
	restartAllContainers: {added: 35, on: 36},
	strictAddresses:      {added: 33, on: 36},
	strictInitResizing:   {added: 36, on: 36},

	"ClusterTrustBundleProjection": {added: 29, on: 37, fields: []string{"VolumeProjection.clusterTrustBundle"}},
	"MaxUnavailableStatefulSet":    {added: 24, on: 37, fields: []string{"RollingUpdateStatefulSetStrategy.maxUnavailable"}, noLoss: "1"},
	"PodCertificateRequest":        {added: 34, on: 37, fields: []string{"VolumeProjection.podCertificate"}},
	"pod certificate annotations":  {added: 35, on: 35, fields: []string{"PodCertificateProjection.userAnnotations"}},
	"VolumeLimitScaling":           {added: 35, on: 37, fields: []string{"CSIDriverSpec.preventPodSchedulingIfMissing"}, noLoss: "false"},
	scaleToZero:                    {added: 16, on: 37},
	seLinuxMount:                   {added: 30, on: 37},
	strictImageVolumes:             {added: 37, on: 37},

	"AtomicWriteVolumeUserFields": {added: 37, on: notYet, fields: []string{
		"ClusterTrustBundleProjection.user", "ConfigMapVolumeSource.defaultUser", "DownwardAPIVolumeFile.user", "DownwardAPIVolumeSource.defaultUser",
		"KeyToPath.user", "PodCertificateProjection.user", "ProjectedVolumeSource.defaultUser", "SecretVolumeSource.defaultUser",
		"ServiceAccountTokenProjection.user",
	}},
	"ContainerStopSignals":           {added: 33, on: notYet, fields: []string{"Lifecycle.stopSignal"}},
	"CrossNamespaceVolumeDataSource": {added: 26, on: notYet, fields: []string{"TypedObjectReference.namespace"}},
	"EmptyDirVolumeMode":             {added: 37, on: notYet, fields: []string{"EmptyDirVolumeSource.mode"}},
	"EvictionRequestAPI":             {added: 37, on: notYet, fields: []string{"PodSpec.evictionResponders"}},
	"GenericWorkload":                {added: 36, on: notYet, fields: []string{"PodSpec.schedulingGroup"}},
	"GRPCContainerProbeTLS":          {added: 37, on: notYet, fields: []string{"GRPCAction.mode"}},
	"H2CContainerProbe":              {added: 37, on: notYet, fields: []string{"HTTPGetAction.protocol"}},
	"VolumeBindMountOptions":         {added: 37, on: notYet, fields: []string{"VolumeMount.bindMountOptions"}},
	"WorkloadWithJob":                {added: 37, on: notYet, fields: []string{"JobSpec.scheduling"}},
	hostNetworkWithUsers:             {added: 35, on: notYet},
	statefulSetRecreate:              {added: 37, on: notYet},
	tolerationComparisons:            {added: 35, on: notYet},
}

// has reports whether the version that f is judged by has a feature by default.
func (f *field) has(name feature) bool { return f.run.version >= features[name].on }

// needs refuses what f holds, which the message calls what, unless the version has a feature. It reports whether it has.
func (f *field) needs(name feature, what string) bool {
	if f.has(name) {
		return true
	}
	problem := fmt.Sprintf("Kubernetes %s does not accept %s", f.run.version, what)
	if f.run.version >= features[name].added {
		problem += fmt.Sprintf(" unless the feature gate %s is on", name)
	}
	f.refuse(problem, "change it"+orNewerCluster(features[name].on))
	return false
}

// dropped words the problem of something that the server accepts, and does not store.
func dropped(name feature, what string, version kube.Version) (problem, hint string) {
	return fmt.Sprintf("Kubernetes %s drops %s unless the feature gate %s is on", version, what, name),
		"remove it, or turn the gate on" + orNewerCluster(features[name].on)
}

func orNewerCluster(since kube.Version) string {
	if since < kube.OldestVersion || since > kube.NewestVersion {
		return ""
	}
	return fmt.Sprintf("; if your cluster runs %s or newer, say so in the overlay, as in kubernetes: \"%[1]s\"", since)
}

// gatedField is a field of a Go type that only some versions have.
type gatedField struct {
	goType  string
	feature feature
}

// gatedFields holds, for each version and by their names, the fields that it lacks.
var gatedFields = sync.OnceValue(func() map[kube.Version]map[string][]gatedField {
	all := map[kube.Version]map[string][]gatedField{}
	for version := kube.OldestVersion; version <= kube.NewestVersion; version++ {
		all[version] = map[string][]gatedField{}
		for name, h := range features {
			for _, field := range h.fields {
				if goType, key, _ := strings.Cut(field, "."); version < h.on {
					all[version][key] = append(all[version][key], gatedField{goType, name})
				}
			}
		}
	}
	return all
})

// dropGated takes out the fields that a version lacks, as the server does before it validates. The part of object at path has type t.
func dropGated(object *tree.Value, path tree.Path, t reflect.Type, version kube.Version) (*tree.Value, []Problem) {
	var problems []Problem
	byName := gatedFields()[version]
	object.At(path).Walk(func(below tree.Path, value *tree.Value) bool {
		if len(below) == 0 {
			return true
		}
		last := len(below) - 1
		key := below[last].Key
		namesakes := byName[key]
		if namesakes == nil {
			return true
		}
		owner := typeNameAt(t, below[:last])
		i := slices.IndexFunc(namesakes, func(g gatedField) bool { return g.goType == owner })
		if i < 0 {
			return true
		}
		name, p := namesakes[i].feature, Problem{Path: path.Join(below)}
		object = object.Set(p.Path, nil)
		switch h := features[name]; {
		case version < h.added:
			p.Invalid, p.UnknownField, p.IsNewer = true, true, true
			p.Problem, p.Hint = fmt.Sprintf("field %q is newer than Kubernetes %s", key, version), "remove it"+orNewerCluster(h.on)
		case value.IsUnset(), value.IsScalar() && value.Text() == h.noLoss, !value.IsScalar() && value.Len() == 0:
			return false
		default:
			p.Problem, p.Hint = dropped(name, key, version)
		}
		problems = append(problems, p)
		return false
	})
	return object, problems
}

func typeNameAt(t reflect.Type, path tree.Path) string {
	for _, step := range path {
		t = apitypes.Child(t, step.Key)
	}
	if t == nil {
		return ""
	}
	return t.Name()
}
