package cmd

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// A oneOf is a flag that takes one of a few words.
type oneOf[T ~string] struct {
	value   *T
	choices []string
}

func (o oneOf[T]) String() string { return string(*o.value) }
func (o oneOf[T]) Type() string   { return strings.Join(o.choices, "|") }

func (o oneOf[T]) Set(word string) error {
	if !slices.Contains(o.choices, word) {
		return fmt.Errorf("choose from %s", strings.Join(o.choices, ", "))
	}
	*o.value = T(word)
	return nil
}

// choiceFlag adds a flag that checks and completes its choices. The default is
// what value holds.
func choiceFlag[T ~string](c *cobra.Command, name string, value *T, usage string, choices ...T) {
	flag := oneOf[T]{value: value}
	for _, choice := range choices {
		flag.choices = append(flag.choices, string(choice))
	}
	c.Flags().Var(flag, name, usage)
	cobra.CheckErr(c.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(flag.choices, cobra.ShellCompDirectiveNoFileComp)))
}
