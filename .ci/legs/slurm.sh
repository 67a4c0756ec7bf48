#!/usr/bin/env bash
# Records jobs under a one-node Slurm. It runs in namespaces of its own: a loopback network, and no process left over.
# shellcheck source=.ci/common.sh
source .ci/common.sh

if [[ ${1:-} != inside ]]; then
    install_test_packages slurmctld slurmd slurm-client munge iproute2
    exec unshare --net --uts --pid --fork --kill-child --mount-proc bash .ci/legs/slurm.sh inside
fi

ip link set lo up
# getaddrinfo denies that IPv4 works while 127.0.0.1 is the only address.
ip address add 127.0.0.2/8 dev lo
hostname localhost
state=$(mktemp -d)
chmod 755 "$state"
trap '[[ $? == 0 ]] || tail -n 30 "$state"/*.log; rm -rf "$state"' EXIT
mkdir "$state/node"

export SLURM_CONF=$state/slurm.conf
cat >"$SLURM_CONF" <<CONF
ClusterName=rankscope
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$state/munge.socket
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
MailProg=/bin/true
KillWait=10
NodeName=localhost NodeAddr=127.0.0.1 CPUs=8
PartitionName=all Nodes=localhost Default=YES MaxTime=5
CONF

(umask 077 && head -c 128 /dev/urandom >"$state/munge.key")
munged --force --key-file="$state/munge.key" --socket="$state/munge.socket" --pid-file="$state/munged.pid" \
    --log-file="$state/munged.log" --seed-file="$state/munged.seed"
slurmctld -D >"$state/slurmctld.log" 2>&1 &
slurmd -D >"$state/slurmd.log" 2>&1 &
timeout 120 srun --quiet true

build/tests/job_tests slurm_jobs
