#!/bin/sh
# on HOST COMMAND...: runs a command on a host, with the caller's variables and directory.
bin=${0%/*}
[ -f "$bin/../$1.enter" ] || { echo "no such host: $1" >&2; exit 255; }
read -r pid cpus <"$bin/../$1.enter"
shift
export PATH="$bin:$PATH" SLURM_CONF="$bin/../slurm.conf"
[ -z "$cpus" ] || set -- taskset --cpu-list "$cpus" "$@"
[ "/proc/$pid/ns/user" -ef /proc/self/ns/user ] || user='--user --preserve-credentials'
exec nsenter --target "$pid" $user --net --uts --ipc --mount --wd="$PWD" "$@"
