package main

import (
	"fmt"
	"slices"
	"strings"
)

func printHeader(title string, columns ...string) {
	fmt.Printf("\n### %s\n\n", title)
	printRow(columns...)
	printRow(append([]string{"---"}, slices.Repeat([]string{"---:"}, len(columns)-1)...)...)
}

func printRow(cells ...string) { fmt.Println("|", strings.Join(cells, " | "), "|") }

func formatMilliseconds(m measurement) string {
	ms := m.wallTime.Seconds() * 1000
	if ms < 100 {
		return fmt.Sprintf("%.1f", ms)
	}
	return fmt.Sprintf("%.0f", ms)
}

func formatMegabytes(m measurement) string { return fmt.Sprint(m.peakMegabytes) }

// printMarkdown writes a row for each compiler, followed by its mean time ratio to each compiler in bases.
func (table *resultTable) printMarkdown(title string, formatCell func(measurement) string, bases ...string) {
	columns := append([]string{"compiler"}, table.workloadNames...)
	for _, base := range bases {
		columns = append(columns, "/ "+base)
	}
	printHeader(title, columns...)
	for i, compiler := range table.compilers {
		cells := []string{"`" + compiler + "`"}
		for _, row := range table.rows {
			cells = append(cells, formatCell(row[i]))
		}
		for _, base := range bases {
			cells = append(cells, fmt.Sprintf("%.3f", table.computeMeanRatio(i, slices.Index(table.compilers, base))))
		}
		printRow(cells...)
	}
}
