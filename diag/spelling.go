package diag

import "iter"

// This file implements typo correction by weighted Damerau-Levenshtein
// distance.

// FindClosest returns the candidate with the least edit distance from name, or
// "" if none is within the threshold. A tie selects the first candidate.
func FindClosest(name string, candidates iter.Seq[string]) string {
	const maxNameLength = 128
	if len(name) > maxNameLength {
		return ""
	}
	best, bestCost := "", 0
	for candidate := range candidates {
		maxDistance := editCost * ((max(len(name), len(candidate)) + 1) / 3)
		if lengthDifference := len(name) - len(candidate); candidate == name || editCost*max(lengthDifference, -lengthDifference) > maxDistance {
			continue
		}
		if cost := computeEditDistance(name, candidate); cost <= max(maxDistance, caseCost) && (best == "" || cost < bestCost) {
			best, bestCost = candidate, cost
		}
	}
	return best
}

const (
	editCost = 4 // insertion, deletion, substitution or transposition
	caseCost = 1 // substitution that changes only the case
)

// computeEditDistance returns the weighted Damerau-Levenshtein distance
// (optimal string alignment) between a and b.
func computeEditDistance(a, b string) int {
	rows := make([]int, 3*(len(b)+1))
	rowBeforePrevious, previousRow, row := rows[:len(b)+1], rows[len(b)+1:][:len(b)+1], rows[2*(len(b)+1):]
	for j := range row {
		row[j] = j * editCost
	}
	for i := range len(a) {
		rowBeforePrevious, previousRow, row = previousRow, row, rowBeforePrevious
		row[0] = (i + 1) * editCost
		for j := range len(b) {
			replace := editCost
			if a[i] == b[j] {
				replace = 0
			} else if lower := a[i] | 0x20; lower == b[j]|0x20 && 'a' <= lower && lower <= 'z' {
				replace = caseCost
			}
			row[j+1] = min(previousRow[j]+replace, previousRow[j+1]+editCost, row[j]+editCost)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], rowBeforePrevious[j-1]+editCost)
			}
		}
	}
	return row[len(b)]
}
