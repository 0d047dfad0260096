package assess

import "refit/internal/finding"

// A check reads, and returns findings. To add one, write a function and list it here.

// objectChecks run on each object that has been parsed, unless it is dropped.
var objectChecks = []func(*Context, *Object) []finding.Finding{
	checkValidObject,
	checkAgainstCRD,
	checkPatchedFields,
	checkNamespaceMentions,
	checkClientSideApply,
	checkSharedNamespace,
	checkRoleLeftBehind,
	checkDuplicateKeys,
}

// workloadChecks run on each pod slot of those objects.
var workloadChecks = []func(*Context, *Workload) []finding.Finding{
	checkValidWorkload,
	checkPlatforms,
	checkDaemonSetReach,
	checkImmutableEdit,
	checkRecreate,
	checkServices,
	checkProxy,
	checkCABundle,
	checkLeftBehind,
	checkStatedVersion,
	checkOverridden,
	checkLowered,
	checkPlacement,
	checkClasses,
	checkConfigMaps,
	checkVendorChanges,
	checkVendorDefaults,
	checkVendorImmutable,
	checkVendorLabels,
	checkLostMirror,
	checkSharedFields,
	checkCaveats,
	checkReplicaBounds,
	checkInheritedRemovals,
}

// releaseChecks run once, on the summaries of those objects.
var releaseChecks = []func(*Context, *Release) []finding.Finding{
	checkLocked,
	inputNotices,
	checkMisses,
	checkRenamed,
	checkAdded,
	checkRemoved,
	checkReview,
	objectFindings,
	checkAPIVersions,
	checkClusterVersion,
	checkClusterAccess,
	checkUnstatedAdmission,
	roomFindings,
	checkBudgets,
	budgetNotes,
	checkWebhookBackends,
	checkTargetPorts,
	checkDroppedNeeds,
	checkHostPathMentions,
	checkNoEffect,
	checkEmptySettings,
	checkUnmovedObjects,
	checkGivenNamespace,
	checkPatchedNamespaces,
	checkOtherDuplicateKeys,
	checkUnparsedCRDs,
	checkMirrors,
	checkUnreachedComponents,
	checkUnknownKinds,
	checkOperatorPods,
	checkDuplicates,
	checkRepeatedObjects,
	checkCollisions,
	checkOrder,
	checkEmptyResult,
}
