package main

import (
	"strings"
	"testing"
)

func TestDataHeaderSettlesTheFirstRow(t *testing.T) {
	inFolderWith(t, "d.csv", "0,1,2\n5,3,1\n2,2,7\n4,1,1\n", "years.csv", "2020,2021\n5,3\n2,2\n", "g.csv", "p,q\n1,2\n")
	type comparison struct{ Problem struct{ Rows, Features int } }
	for line, want := range map[string]int{
		"path:1 --data d.csv --problem ridge --methods gd --data-header":    3,
		"path:1 --data d.csv --problem ridge --methods gd --no-data-header": 4,
		"g.csv --header --start years.csv --data-header":                    2,
		"path:3 --start years.csv":                                          3,
	} {
		if got := decoded[comparison](t, "compare --predict-only "+line).Problem; got.Rows != want || got.Features != 2 {
			t.Errorf("%s: got %+v, want %d rows of 2 features", line, got, want)
		}
	}
}

func TestErrorsAboutTheHeaderOfDataNameTheCure(t *testing.T) {
	inFolderWith(t, "d.csv", "0,1,2\n5,3,1\n2,2,7\n", "g.csv", "p,q\n1,2\n")
	for line, want := range map[string]string{
		"compare ring:5 --data-header":              "concern a file",
		"compare ring:5 --data dense --data-header": "are generated",
		"compare path:2 --start g.csv":              "took the first row as a header",
		"compare path:2 --data d.csv":               "say --data-header or --no-data-header",
	} {
		if _, stderr, status := invoke(t.Context(), line); status == exitDone || !strings.Contains(stderr, want) {
			t.Errorf("%s: status %d, %q; want an error with %q", line, status, stderr, want)
		}
	}
	succeed(t, "sweep g.csv ring:5 --header --methods gossip")
}
