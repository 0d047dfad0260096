package finding

// Code names a kind of finding. Codes are kept for ever.
type Code string

// The codes; [Catalog] explains each.
const (
	NoMatch           Code = "no-match"
	Ambiguous         Code = "ambiguous"
	Invalid           Code = "invalid"
	Refused           Code = "refused"
	Duplicate         Code = "duplicate"
	ApplyOrder        Code = "apply-order"
	NeedsNodes        Code = "needs-nodes"
	Unreadable        Code = "unreadable"
	DuplicateObject   Code = "duplicate-object"
	NotLocked         Code = "not-locked"
	PlatformWidened   Code = "platform-widened"
	Unschedulable     Code = "unschedulable"
	NoRoom            Code = "no-room"
	OverQuota         Code = "over-quota"
	Suspect           Code = "suspect"
	LeftBehind        Code = "left-behind"
	Lowered           Code = "lowered"
	TooBig            Code = "too-big"
	NoEffect          Code = "no-effect"
	DaemonSetNarrowed Code = "daemonset-narrowed"
	Renamed           Code = "renamed"
	VendorChanged     Code = "vendor-changed"
	Added             Code = "added"
	Immutable         Code = "immutable"
	RBACWidened       Code = "rbac-widened"
	PrivilegeAdded    Code = "privilege-added"
	WebhookChanged    Code = "webhook-changed"
	CRDChanged        Code = "crd-changed"
	Downgrade         Code = "downgrade"
	NamespaceLeft     Code = "namespace-left"
	NamespaceUnstated Code = "namespace-unstated"
	ListReplaced      Code = "list-replaced"
	DuplicateKey      Code = "duplicate-key"
	Unread            Code = "unread"
	SourceChanged     Code = "source-changed"
	Adopted           Code = "adopted"
	Removed           Code = "removed"
	PassedOver        Code = "passed-over"
	SideEffect        Code = "side-effect"
	Unmirrored        Code = "unmirrored"
	EmbeddedPod       Code = "embedded-pod"

	APIVersionNotServed Code = "api-version-not-served"
	OperatorPods        Code = "operator-pods"
	DefaultReplaced     Code = "default-replaced"

	EditUndone    Code = "edit-undone"
	EditLingers   Code = "edit-lingers"
	FieldConflict Code = "field-conflict"
)

// Entry documents one code.
type Entry struct {
	Code     Code
	Severity Severity
	Meaning  string
}

// Catalog lists every code with its usual severity.
var Catalog = []Entry{
	{NoMatch, Error, "A rule names a workload, container or object that is not in the release. The message ranks what it may have meant. For a [shared rule](policy.md) it is a warning, if the locked release had a match or, under `status`, if no release has."},
	{Ambiguous, Error, "An exact name fits more than one workload or object, or a locked one has several equally likely successors."},
	{Invalid, Error, "The API server would refuse the result. A fault that the vendor's file already has is only a warning."},
	{Refused, Error, "refit cannot make the edit safely: a duplicate key on its path, a repeated flag, a shell script."},
	{Duplicate, Error, "An [added object](own-objects.md) has the identity of one of the vendor's, or of another added one."},
	{NeedsNodes, Error, "`replicas: per-node` has no node list to count. The exit status is 2."},
	{Unreadable, Error, "Under `status`, an overlay or something that it names cannot be read. Other commands end with exit status 2."},
	{NotLocked, Error, "Under `--locked`, the release is not the one in the lock."},
	{PlatformWidened, Error, "The overlay lets a pod onto an OS or architecture that the vendor rules out. `allow` accepts it."},
	{Unschedulable, Error, "Fewer pods fit on the node list than the workload wants. It is a note if an autoscaler could start a node for them, and for a vendor's DaemonSet that selects no node. `allow` accepts it, for what a node list cannot show."},
	{NoRoom, Warning, "The pods fit the empty nodes, but [certainly not](clusters.md#room) beside the running pods or each other. It is a note if an autoscaler or preemption would make room."},
	{OverQuota, Warning, "With a node list: a namespace's ResourceQuota would refuse some of the pods, or the extra pod of a rollout."},
	{Suspect, Warning, "Kubernetes accepts it, but it is surely not meant, or no pod can come of it, or a rollout would stall."},
	{LeftBehind, Warning, "An edit needs [a second change](checks.md#what-an-edit-leaves-behind) that the overlay does not make. It is a note where that may well be meant."},
	{NoEffect, Warning, "A `remove` found nothing to remove, or a setting or `namespaces` entry reaches nothing. A spare prefix in `imageMirrors`, beside one that works, is a note, as is a value that a patch overrides."},
	{DuplicateObject, Warning, "Under `status`, the results of two overlays [hold the same object](policy.md#status). It is a note where two files of one release hold different versions of it."},
	{DaemonSetNarrowed, Warning, "A glob rule takes a DaemonSet off nodes. For a storage or network plugin that is an outage."},
	{Renamed, Warning, "A workload or container has a new name, namespace or kind since the lock, and its rules followed it. It is a note if no rule is affected and nothing is left running."},
	{VendorChanged, Warning, "Since the lock, the vendor changed a value that you override, or the placement of a workload whose placement you edit. It is a note where that switches one of your `defaults` off or on."},
	{Added, Warning, "A workload or container is new since the lock. It is only a note if a glob rule reaches it."},
	{Immutable, Warning, "A cluster that runs the locked release will refuse the update, as it does a changed selector. For a Job's template, and for a switch to `Recreate` under server-side apply, it is a note. In a plan it is certain, and an error."},
	{PrivilegeAdded, Warning, "Since the lock, a workload has gained host access, a capability or privilege, or a container has lost its hardening."},
	{NamespaceLeft, Warning, "After `namespaces` moved everything it knows of, some text still mentions the old namespace. Or a patch or `namespace` moves an object away from one that refers to it."},
	{APIVersionNotServed, Warning, "The [version of Kubernetes](checks.md#versions-of-kubernetes) has no API for an object: its `apiVersion` is removed or yet to come, or the cluster lacks its CRD. One that a cluster can turn on is a note."},
	{Unread, Warning, "A document is not a Kubernetes object, or kubectl would skip it. A file left out of a folder is a note."},
	{SourceChanged, Warning, "A URL that names a version or a commit gives other bytes than it did before."},
	{DefaultReplaced, Warning, "An operator drops a value of its own once a component has yours, and refit cannot carry that value over."},
	{EditUndone, Warning, "In a [plan](plan.md), apply would undo what someone edited by hand."},
	{FieldConflict, Warning, "In a plan, a server-side apply would stop at a field that another manager owns, unless it has `--force-conflicts`."},
	{EditLingers, Note, "In a plan, the live object has something that the result lacks, and apply would keep it."},
	{Adopted, Note, "Since the lock, the vendor made your edit itself, or a part of it, and the result is what you had."},
	{Removed, Note, "A locked object or container is gone, and no rule names it. `kubectl apply` leaves the object in the cluster. It is a warning if that would break the cluster."},
	{RBACWidened, Note, "Since the lock, a subject may do more than before. It is a warning for [a way to escalate](review.md#what-may-the-vendor-do)."},
	{WebhookChanged, Note, "Since the lock, a webhook was added, intercepts more requests, or blocks them when it is down. It is a warning if it can block those for built-in kinds."},
	{CRDChanged, Note, "Since the lock, a CRD no longer serves a version, or has removed a field, changed its type or made it required. It is a warning if that bears on an object in the result."},
	{Downgrade, Note, "The release has a lower version than the locked one."},
	{Lowered, Note, "A glob rule lowers a request, limit or priority that the vendor chose. `defaults` would keep the vendor's."},
	{TooBig, Note, "An object needs `kubectl apply --server-side`, since its JSON does not fit in the 256 KiB of annotations. `check` and the UI say so; other commands only if the overlay is the cause, or if it is new since the lock."},
	{NamespaceUnstated, Note, "`namespaces` leaves out the objects that state no namespace. The key `namespace` gives them one."},
	{ListReplaced, Note, "A patch replaces a list, or a flag a comma list, and some of the vendor's entries or fields are lost."},
	{DuplicateKey, Note, "A map in the release has one key twice, with different values. Kubernetes keeps only the last."},
	{PassedOver, Note, "An intent left something alone, a component lacks a setting that a glob gives it, or a check could not be made. The message says why."},
	{ApplyOrder, Note, "A Namespace comes after objects in it, so a first `kubectl apply` fails for them. `render --apply-order` mends that. With a node list that has Namespaces, it also names one that neither the cluster nor the release has. Only `render` and `check` say so."},
	{SideEffect, Note, "An edit needed a second change: an alias became a copy, or a digest went with its tag."},
	{Unmirrored, Note, "No prefix of `imageMirrors` takes an image. It is a warning if one took that container's image in the locked release."},
	{EmbeddedPod, Note, "A custom resource makes pods that a rule does not reach. The message says how to reach them."},
	{OperatorPods, Note, "A rule reaches a workload that makes pods of its own, which are in no file."},
}

// Severity returns the code's usual severity.
func (c Code) Severity() Severity {
	for _, entry := range Catalog {
		if entry.Code == c {
			return entry.Severity
		}
	}
	return Error
}
