package cmd

import "github.com/spf13/cobra"

func compareCommand() *cobra.Command {
	return &cobra.Command{Use: "compare A B", Short: "Show how two systems differ, in settings and in scores"}
}
