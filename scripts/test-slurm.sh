#!/bin/bash
# Runs the Slurm recipe of docs/recipes.md on a one-node cluster of its own, and compares the picture with
# that of one run. The daemons live in new network, mount, host name and process namespaces: they have a
# loopback that nothing outside can reach, and they cannot outlive this script.
#
# usage: sudo scripts/test-slurm.sh [RAYTRACE]     needs Debian's slurm-wlm and iproute2
set -euo pipefail

source=$(realpath "$(dirname "$0")/..")
binary=$(realpath "${1:-$source/build/raytrace}")

if [ $$ != 1 ] || [ -z "${TEST_SLURM_FOLDER:-}" ]; then
  [ "$(id -u)" = 0 ] || { echo "$0: run it as root" >&2; exit 2; }
  for tool in slurmctld slurmd sbatch munged ip unshare; do
    command -v $tool > /dev/null || { echo "$0: no $tool; install slurm-wlm and iproute2" >&2; exit 2; }
  done
  folder=$(mktemp -d)
  trap 'rm -rf "$folder"' EXIT
  TEST_SLURM_FOLDER=$folder unshare --net --uts --pid --kill-child --mount-proc "$0" "$binary"
  exit
fi

cd "$TEST_SLURM_FOLDER"
trap 'exit 130' INT TERM
trap '[ $? = 0 ] || tail -n 20 ./*.log ./*.out >&2' EXIT
hostname localhost
ip link set lo up
# The C library resolves no name, not even localhost, on a machine whose only address is 127.0.0.1.
ip address add 127.0.0.2/8 dev lo

chmod 755 .
mkdir bin state spool
ln -s "$binary" bin/raytrace
export PATH=$PWD/bin:$PATH SLURM_CONF=$PWD/slurm.conf
cat > slurm.conf << END
ClusterName=raytrace
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
AuthInfo=socket=$PWD/munge.socket
SlurmUser=root
StateSaveLocation=$PWD/state
SlurmdSpoolDir=$PWD/spool
SlurmctldPidFile=$PWD/slurmctld.pid
SlurmdPidFile=$PWD/slurmd.pid
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4
PartitionName=all Nodes=ALL Default=YES
END

# wait_for SECONDS COMMAND...
wait_for() {
  local end=$((SECONDS + $1))
  until "${@:2}"; do
    [ $SECONDS -lt $end ] || { echo "$0: gave up waiting for: ${*:2}" >&2; return 1; }
    sleep 0.5
  done
}
node_is_idle() { [ "$(sinfo --noheader --format=%T 2> /dev/null)" = idle ]; }
queue_is_empty() { [ -z "$(squeue --noheader)" ]; }
# block TITLE LANGUAGE prints the code under a heading of the recipes.
block() { sed -n "/^## $1\$/,/^## /p" "$source/docs/recipes.md" | sed -n "/^\`\`\`$2\$/,/^\`\`\`\$/{/^\`\`\`/!p}"; }

(umask 077 && head -c 128 /dev/urandom > munge.key)
munged --foreground --key-file="$PWD/munge.key" --socket="$PWD/munge.socket" --pid-file="$PWD/munge.pid" \
  --seed-file="$PWD/munge.seed" > munged.log 2>&1 &
wait_for 30 test -S munge.socket
slurmctld -D > slurmctld.log 2>&1 &
slurmd -D > slurmd.log 2>&1 &
wait_for 60 node_is_idle

{ block "The scene" scene; echo "image size 320 180"; } > ball.txt
block "A farm with Slurm" sh | bash -eu
wait_for 600 queue_is_empty
scontrol shutdown
raytrace ball.txt --shading path -o - | cmp - poster.png
echo "Slurm's merged picture equals that of one run."
