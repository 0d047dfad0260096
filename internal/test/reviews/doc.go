// Package reviews tests what a review says against a real API server: which updates it refuses, and whom it authorizes.
package reviews
