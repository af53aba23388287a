#!/usr/bin/env bash
# Runs the browser that is linked beside this script's link, confined to loopback, and notes its
# process id and arguments there. With a file `old` there, it does not hear of `sendLastFrame`.
folder=$(dirname "$0")
printf '%s\n' $$ "$@" >"$folder/started"
if [ -e "$folder/old" ]; then
  exec 3< <(exec sed -uz 's/,"sendLastFrame":true//' <&3 4>&-)
fi
exec "$(readlink "$folder/real")" --no-proxy-server \
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost' "$@"
