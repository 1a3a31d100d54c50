#!/bin/sh
# Like ssh, it passes on neither the caller's variables nor its directory.
# CHECK_FOLDER is the mark by which the tests find a job's processes.
while [ "${1#-}" != "$1" ]; do shift; done
host=$1
shift
cd /
exec env -i PATH=/usr/bin:/bin HOME="$HOME" CHECK_FOLDER="$CHECK_FOLDER" \
    "${0%/*}/on" "$host" sh -c "$*"
