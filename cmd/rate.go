package cmd

import "github.com/spf13/cobra"

func rateCommand() *cobra.Command { return &cobra.Command{Use: "rate"} }
