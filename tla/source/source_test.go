package source

import (
	"errors"
	"strings"
	"testing"
	"testing/fstest"
)

func TestExcerpt(t *testing.T) {
	file := &File{Name: "M.tla", Text: "first\r\n\té == bad \x1b\r\nlast"}
	start := int32(strings.Index(file.Text, "bad"))
	span := Span{file, start, start + 3}
	if actual, expected := span.String()+"\n"+span.Excerpt(), "M.tla:2:7\n\té == bad \uFFFD\n\t     ^^^"; actual != expected {
		t.Errorf("actual %q, expected %q", actual, expected)
	}
}

func TestSuggest(t *testing.T) {
	for name, expected := range map[string]string{"Nxet": "Next", "typeok": "TypeOK", "y": "", "Unrelated": ""} {
		if expected != "" {
			expected = "did you mean " + expected + "?"
		}
		if actual := Suggest(name, []string{"x", "Next", "TypeOK"}); actual != expected {
			t.Errorf("%s: actual %q, expected %q", name, actual, expected)
		}
	}
}

func TestRead(t *testing.T) {
	files := fstest.MapFS{
		"marked": {Data: []byte("\uFEFFtext")}, "binary": {Data: []byte("a\x00")}, "large": {Data: make([]byte, maxFileSize+1)},
	}
	if file, err := Read(files.Open, "marked"); err != nil || file.Text != "text" {
		t.Errorf("actual %v, %v", file, err)
	}
	for name, expected := range map[string]string{"binary": "binary or UTF-16", "large": "limit of 16 MiB", "absent": "cannot read absent"} {
		if _, err := Read(files.Open, name); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%s: actual %v, expected %s", name, err, expected)
		}
	}
}

func TestCatchPanic(t *testing.T) {
	err := func() (err error) {
		defer Catch(&err, &Span{File: &File{Name: "M.tla", Text: "a\nb"}, Start: 2, End: 3})
		panic("broken")
	}()
	if !errors.Is(err, ErrInternal) || err.Error() != "internal error: M.tla:2:1: broken" {
		t.Errorf("actual %v", err)
	}
}
