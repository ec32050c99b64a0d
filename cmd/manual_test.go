package cmd_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/ctrltext/ctrltext/experiments/spec"
)

// eachPage passes the manual's pages to check, the README first.
func eachPage(t *testing.T, check func(t *testing.T, path, text string)) {
	paths, _ := filepath.Glob("../docs/*.md") // The pattern is sound.
	for _, path := range append([]string{"../README.md"}, paths...) {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		t.Run(filepath.Base(path), func(t *testing.T) { check(t, path, string(text)) })
	}
}

func blocks(text, language string) (found []string) {
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

// accept takes a command line as far as it can go without data.
func accept(args []string) error {
	app := unjudged()
	c, args, err := app.Root().Find(args)
	if err != nil {
		return err
	}
	c.InitDefaultHelpFlag()
	if err := c.ParseFlags(args); err != nil {
		return err
	}
	args = c.Flags().Args()
	if err := errors.Join(c.ValidateArgs(args), c.ValidateRequiredFlags(), c.ValidateFlagGroups()); err != nil {
		return err
	}
	if c.Name() != "run" || !slices.Contains(spec.Shipped(), args[0]) {
		return nil
	}
	set, _ := c.Flags().GetStringArray("set") // The command has both flags.
	only, _ := c.Flags().GetStringSlice("only")
	s, err := spec.Load(args[0], app.Catalog, set...)
	if err == nil {
		_, err = s.Select(only)
	}
	return err
}

var commandLine = regexp.MustCompile(`(?m)^ *(?:bin/)?ctrltext ([^|<>\n]*)`)

// eachCommand passes on the arguments of each call of ctrltext in a shell script.
func eachCommand(t *testing.T, script string, try func(args []string) error) {
	for _, match := range commandLine.FindAllStringSubmatch(strings.ReplaceAll(script, "\\\n", ""), -1) {
		words, err := exec.CommandContext(t.Context(), "sh", "-c", `printf '%s\n' `+match[1]).Output()
		if err == nil {
			err = try(strings.Split(strings.TrimSuffix(string(words), "\n"), "\n"))
		}
		if err != nil {
			t.Errorf("%s: %v", match[0], err)
		}
	}
}

func TestEveryCommandHasExamplesThatItAccepts(t *testing.T) {
	var visit func(c *cobra.Command)
	visit = func(c *cobra.Command) {
		if c.Example == "" && !c.Hidden {
			t.Errorf("%s has no example", c.CommandPath())
		}
		eachCommand(t, c.Example, accept)
		for _, sub := range c.Commands() {
			visit(sub)
		}
	}
	visit(unjudged().Root())
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	link, notInAnchor := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`), regexp.MustCompile(`[^\pL\pN _-]`)
	eachPage(t, func(t *testing.T, path, text string) {
		for _, match := range link.FindAllStringSubmatch(text, -1) {
			target := path
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(path), match[1])
			}
			_, err := os.Stat(target)
			page, _ := os.ReadFile(target) // A folder has no headings.
			heading := func(line string) bool {
				return strings.HasPrefix(line, "#") && "-"+match[2] == strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(line), ""), " ", "-")
			}
			if err != nil || match[2] != "" && !slices.ContainsFunc(strings.Split(string(page), "\n"), heading) {
				t.Errorf("%s leads nowhere", match[0])
			}
		}
	})
}
