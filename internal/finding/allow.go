package finding

import "slices"

var (
	// allowableErrors are the errors that the user may know better than refit.
	allowableErrors = []Code{PlatformWidened, Unschedulable}
	// sometimesMilder are the codes of errors that also come as a warning or a note.
	sometimesMilder = []Code{Invalid, NeedsNodes}
)

// Allowable lists the codes that `allow` may name.
func Allowable() (codes []string) {
	for _, entry := range Catalog {
		if entry.Severity != Error || slices.Contains(allowableErrors, entry.Code) || slices.Contains(sometimesMilder, entry.Code) {
			codes = append(codes, string(entry.Code))
		}
	}
	return codes
}

// CanBeAllowed reports whether an `allow` that names f's code accepts f.
func (f Finding) CanBeAllowed() bool {
	if f.Severity == Error {
		return slices.Contains(allowableErrors, f.Code)
	}
	return slices.Contains(Allowable(), string(f.Code))
}
