#!/bin/sh
# ./play, under a name that macOS's Finder runs on a double-click.
exec "$(dirname "$0")/play" "$@"
