#!/usr/bin/env bash
# Judges 40 entries on a real two-node Slurm, cancels one array task part way, and compares the result with
# one machine's: test-cluster.sh BOARDJUDGE
set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin

# This Slurm has no authentication and listens on every interface, so it runs only in network and process
# namespaces of its own. Its daemons end with this script, which is the first process there.
if (($$ != 1)); then
    root=()
    ((EUID == 0)) || root=(sudo)
    exec "${root[@]}" unshare --net --pid --fork --kill-child --mount-proc "$0" "$@"
fi
[[ $(ip -o link show up | wc -l) == 0 ]] || { echo "refusing to start Slurm where there is a network" >&2 && exit 2; }

# shellcheck source=scripts/contests.sh
source "$(dirname "$0")/contests.sh"

# await WHAT COMMAND...: tries the command for up to two minutes.
await() {
    for _ in $(seq 2400); do
        "${@:2}" >/dev/null 2>&1 && return
        sleep 0.05
    done
    fail "gave up waiting for $1: $(tail -n 5 ./*.log)"
}

nodes_are_idle() { [[ $(sinfo --noheader --states=idle --format=%D) == 2 ]]; }

start_slurm() {
    ip link set lo up
    # With 127.0.0.1 alone, the resolver believes that there is no IPv4.
    ip address add 127.0.0.2/8 dev lo
    mkdir state
    export SLURM_CONF=$scratch/slurm.conf
    cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmUser=root
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
ReturnToService=2
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool-%n
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd-%n.pid
NodeName=one NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 Port=17001 CPUs=1 RealMemory=3000
NodeName=two NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 Port=17002 CPUs=1 RealMemory=3000
PartitionName=all Nodes=one,two Default=YES State=UP
END
    slurmctld -D >slurmctld.log 2>&1 &
    for node in one two; do
        mkdir "spool-$node"
        slurmd -D -N "$node" >"slurmd-$node.log" 2>&1 &
    done
    await "the nodes" nodes_are_idle
}

start_slurm
class cup 40
sed -i 's/^\[speed\]/&\nbudget_seconds = 2/' cup/contest.toml
# Task 2 scores this entry second, which holds it up long enough to be cancelled.
sed -i 's/^int main(void) {/#include <unistd.h>\n&\nsleep(3);/' cup/entries/entry-06.c
cp -r cup alone

"$boardjudge" judge cup --slurm 4 >/dev/null 2>judge.log &
judge=$!
await "task 2 to score an entry" compgen -G 'cup/run/shards/2/progress/*.json'
scancel "$(cat cup/run/shards/job)_2"
wait "$judge" || fail "$(cat judge.log)"
cat judge.log
grep -q 'submitted again: 2$' judge.log || fail "the cancelled task was not submitted again"
grep -q 'entries unchanged since they were scored' cup/run/shards/2.log || fail "the cancelled task did not resume"
grep -q '"order_seed"' cup/run/run.json || fail "there was no speed round"
[[ $(scontrol --oneliner show jobs | grep -o ' NodeList=[a-z]\+' | sort -u | wc -l) == 2 ]] || fail "one node stood idle"

"$boardjudge" judge alone >/dev/null
outcome() { cut -d, -f2,4,5 "$1/run/leaderboard.csv" | sort; }
diff <(outcome cup) <(outcome alone) || fail "Slurm and one machine disagree"
echo "Slurm and one machine agree on the points and statuses of $(($(outcome cup | wc -l) - 1)) entries."
