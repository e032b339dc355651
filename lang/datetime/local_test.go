package datetime

import (
	"os"
	"path/filepath"
	"testing"
)

func TestLocalSource(t *testing.T) {
	copied, linked := filepath.Join(t.TempDir(), "copied"), filepath.Join(t.TempDir(), "linked")
	if err := os.Symlink("../usr/share/zoneinfo/Asia/Tokyo", linked); err != nil {
		t.Fatal(err)
	}
	for variable, want := range map[string][2]string{
		"": {"UTC", ""}, ":Asia/Kolkata": {"Asia/Kolkata", ""}, linked: {"Asia/Tokyo", ""}, ":" + copied: {"", copied},
	} {
		t.Setenv("TZ", variable)
		if name, file := LocalSource(); [2]string{name, file} != want {
			t.Errorf("TZ=%s gives %q and %q", variable, name, file)
		}
	}
}
