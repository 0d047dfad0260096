package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"refit/internal/config/rules"
	"refit/internal/config/setting"
	"refit/internal/external/source"
	"refit/internal/external/tags"
	"refit/internal/finding"
	"refit/internal/kube/crdschema"
	"refit/internal/kube/placement"
	"refit/internal/kube/slot"
	"refit/internal/kube/snapshot"
	"refit/internal/yaml/yamledit"
)

// generators write the parts of the manual that come from the code's own tables.
var generators = map[string]func() string{
	"workload-settings":  func() string { return settingsTable(false, false) },
	"container-settings": func() string { return settingsTable(true, false) },
	"intents":            func() string { return settingsTable(false, true) },
	"findings":           findingsTable,
	"commands":           commandsReference,
	"kinds":              kindsTable,
	"limits":             limitsTable,
}

func row(cells ...string) string {
	for i, cell := range cells {
		cells[i] = strings.ReplaceAll(cell, "|", `\|`)
	}
	return "| " + strings.Join(cells, " | ") + " |\n"
}

func tableHead(columns ...string) string {
	return row(columns...) + "|" + strings.Repeat(" --- |", len(columns)) + "\n"
}

func settingsTable(ofContainer, intents bool) string {
	table := tableHead("Key", "What it does")
	for _, s := range setting.All(ofContainer) {
		if (s.Shape == setting.Intent) == intents {
			table += row("`"+s.Key+"`", s.Help)
		}
	}
	return table
}

func findingsTable() string {
	table := tableHead("Code", "Severity", "When")
	for _, entry := range finding.Catalog {
		table += row("`"+string(entry.Code)+"`", string(entry.Severity), entry.Meaning)
	}
	return table
}

func limitsTable() string {
	return tableHead("What", "At most") +
		row("all inputs of one call", fmt.Sprintf("%d MiB", source.MaxSize>>20)) +
		row("an overlay", fmt.Sprintf("%d MiB", rules.MaxSize>>20)) +
		row("a git repository's list of refs, with its branches and pull requests", fmt.Sprintf("%d MiB", tags.MaxListSize>>20)) +
		row("tags in that list", fmt.Sprint(tags.MaxTags)) +
		row("tags of a private repository on GitHub", fmt.Sprint(tags.MaxPrivateTags)) +
		row("newer tags that lack the release's file", fmt.Sprint(tags.MaxPassedOver)) +
		row("files that one overlay extends", fmt.Sprintf("%d, of %d MiB together", rules.MaxExtended, rules.MaxSize>>20)) +
		row("depth of `extends`", fmt.Sprint(rules.MaxExtendsDepth)) +
		row("the files under `add`", fmt.Sprintf("%d MiB", rules.MaxAddedSize>>20)) +
		row("objects under `add`", fmt.Sprint(rules.MaxAddedObjects)) +
		row("rows under `kinds`", fmt.Sprint(rules.MaxKinds)) +
		row("components of one custom resource", fmt.Sprint(slot.MaxComponents)) +
		row("steps to hold one object to its CRD, such as a character against a part of a pattern", fmt.Sprint(crdschema.MaxSteps)) +
		row("documents in a file", fmt.Sprint(yamledit.MaxDocuments)) +
		row("keys and values in a document of plain block YAML", fmt.Sprint(yamledit.MaxValues)) +
		row("keys and values in a JSON document, or in all Lists together", fmt.Sprint(yamledit.MaxJSONValues)) +
		row("keys and values in any other document", fmt.Sprint(yamledit.MaxParsedValues)) +
		row("levels of nesting", fmt.Sprint(yamledit.MaxDepth)) +
		row("growth of a document through aliases", fmt.Sprintf("%d-fold", yamledit.MaxAliasGrowth)) +
		row("nodes in a node list, a snapshot or a cluster", fmt.Sprint(snapshot.MaxNodes)) +
		row("objects of all kinds there", fmt.Sprint(snapshot.MaxObjects)) +
		row("`pools` at the top level or in one profile", fmt.Sprint(rules.MaxPools)) +
		row("a pod's nodeSelector keys and required node expressions, for placement", fmt.Sprint(placement.MaxRequirements)) +
		row("required node terms, after yours are ANDed with the vendor's", fmt.Sprint(setting.MaxNodeTerms))
}

func commandsReference() string {
	common := &cobra.Command{}
	new(overlayFlags).register(common)
	page := flagsTable(common, &cobra.Command{})
	for _, cmd := range newRootCommand().Commands() {
		description := cmd.Long
		if description == "" {
			description = cmd.Short + "."
		}
		page += fmt.Sprintf("\n### refit %s\n\n```\nrefit %s\n```\n\n%s\n", cmd.Name(), cmd.Use, strings.ReplaceAll(description, "\n  ", "\n    "))
		if flags := flagsTable(cmd, common); flags != "" {
			page += "\n" + flags
		}
	}
	return page
}

// flagsTable lists the flags of cmd that common does not have.
func flagsTable(cmd, common *cobra.Command) string {
	var rows string
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if flag.Hidden || common.Flags().Lookup(flag.Name) != nil {
			return
		}
		value, usage := pflag.UnquoteUsage(flag)
		name := strings.TrimSpace("--" + flag.Name + " " + value)
		if flag.Shorthand != "" {
			name = "-" + flag.Shorthand + ", " + name
		}
		if value != "" && flag.DefValue != "" && flag.DefValue != "[]" {
			usage += " (default " + flag.DefValue + ")"
		}
		rows += row("`"+name+"`", usage)
	})
	if rows == "" {
		return ""
	}
	return tableHead("Flag", "Meaning") + rows
}

func kindsTable() string {
	var kinds []string
	components := map[string][]string{}
	for _, r := range slot.BuiltinRows() {
		if components[r.Kind] == nil {
			kinds = append(kinds, r.Kind)
		}
		for _, name := range r.Names() {
			if name = "`" + name + "`"; !slices.Contains(components[r.Kind], name) {
				components[r.Kind] = append(components[r.Kind], name)
			}
		}
	}
	slices.SortFunc(kinds, func(a, b string) int { return strings.Compare(strings.ToLower(a), strings.ToLower(b)) })
	text := tableHead("Kind", "Components")
	for _, kind := range kinds {
		text += row("`"+kind+"`", strings.Join(components[kind], ", "))
	}
	return text
}
