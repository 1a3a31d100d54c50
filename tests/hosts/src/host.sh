# Runs in the fresh namespaces of one host, and keeps them until its input ends.
# Arguments: the folder, the host's name and number, and the switch's process.
set -e
folder=$1 name=$2 number=$3 switch=$4
hostname "$name"
mount --bind "$folder/hosts" /etc/hosts
[ ! -e /etc/nsswitch.conf ] || mount --bind "$folder/nsswitch.conf" /etc/nsswitch.conf
mount -t tmpfs shm /dev/shm
# This shows the host's own interfaces. Some containers refuse it.
mount -t sysfs sys /sys 2>/dev/null || :
ip -batch - <<END
link add eth0 type veth peer name port$number netns $switch
link set eth0 addrgenmode none
address add 10.77.0.$((number + 1))/24 dev eth0
link set lo up
link set eth0 up
END
nsenter --net --target "$switch" ip link set "port$number" master bridge up
until ip link show eth0 | grep -q 'state UP'; do sleep 0.01; done
echo ready

read -r _ || :
# Whatever is in this network namespace was started on this host.
for process in /proc/[0-9]*; do
    if [ "$process" != /proc/$$ ] && [ "$process/ns/net" -ef /proc/$$/ns/net ]; then
        kill -KILL "${process#/proc/}" 2>/dev/null || :
    fi
done
