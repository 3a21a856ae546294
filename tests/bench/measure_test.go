package main

import (
	"math"
	"testing"
	"time"
)

func TestMeasureTasksReturnsMinimum(t *testing.T) {
	createReplayTask := func(times ...time.Duration) task {
		return func() (m measurement, _ error) {
			m.wallTime, times = times[0], times[1:]
			return m, nil
		}
	}
	fastest, err := (&bench{roundCount: 3}).measureTasks([]task{createReplayTask(3, 1, 2), createReplayTask(2 * taskTimeBudget)})
	if err != nil || fastest[0].wallTime != 1 || fastest[1].wallTime != 2*taskTimeBudget {
		t.Errorf("actual %v, error %v; expected the minimum time of each task", fastest, err)
	}
}

func TestMeanRatioIsGeometric(t *testing.T) {
	table := resultTable{rows: [][]measurement{{{wallTime: 2}, {wallTime: 1}}, {{wallTime: 80}, {wallTime: 10}}}}
	if actual := table.computeMeanRatio(0, 1); math.Abs(actual-4) > 1e-9 {
		t.Errorf("actual %v, expected 4", actual)
	}
}

func TestEmptySelectionFails(t *testing.T) {
	if selected, err := selectWorkloads("lua,zlib"); err != nil || len(selected) != 2 {
		t.Errorf("selected %d workloads, error %v; expected 2", len(selected), err)
	}
	if _, err := selectWorkloads("lua,no-such-workload"); err == nil {
		t.Error("selectWorkloads accepted an unknown name")
	}
	if _, err := new(bench).compareCompilers(nil, []string{"zcc"}, nil); err == nil {
		t.Error("compareCompilers accepted an empty list of workloads")
	}
}
