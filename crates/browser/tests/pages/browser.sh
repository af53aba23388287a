#!/bin/sh
# Runs the browser that is linked beside this script's link, confined to loopback, and notes its
# process id and arguments there.
folder=$(dirname "$0")
printf '%s\n' $$ "$@" >"$folder/started"
exec "$(readlink "$folder/real")" --no-proxy-server \
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost' "$@"
