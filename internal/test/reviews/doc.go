// Package reviews holds what a review says to a real API server: which updates it refuses, and whom it authorizes.
package reviews
