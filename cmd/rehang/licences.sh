#!/bin/sh
# Writes to the file $1 the licences of Go and of every library in a released program.
set -eu
{
	echo "Go $(go env GOROOT)"
	for os in linux darwin windows; do
		GOOS=$os go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/rehang
	done
} | sort -u | while read -r name dir; do
	printf '\n======== %s\n\n' "$name"
	find "$dir" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \) | sort |
		while read -r file; do cat "$file"; done
done > "$1"
