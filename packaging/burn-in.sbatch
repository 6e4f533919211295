#!/bin/bash
# Burns in every node of the job, then compares them. The job exits as `heatrun compare` does.
#
#   sbatch --nodelist=node[01-16] --gres=gpu:8 burn-in.sbatch [RUN OPTION...]
#
# The runs go to heatrun-JOB in the current directory, which all nodes must share.
# HEATRUN names the program, if it is not on the PATH.
#SBATCH --job-name=heatrun
#SBATCH --exclusive
#SBATCH --mem=0
#SBATCH --no-kill
#SBATCH --output=heatrun-%j.log
set -u
export HEATRUN=${HEATRUN:-heatrun} RUNS=$PWD/heatrun-$SLURM_JOB_ID
[ $# -gt 0 ] || set -- --preset burn-in
mkdir -p "$RUNS"

# A node that fails or dies must not end the others' runs.
# shellcheck disable=SC2016
srun --nodes="$SLURM_JOB_NUM_NODES" --ntasks-per-node=1 --whole --cpu-bind=none --no-kill \
    --kill-on-bad-exit=0 --wait=0 --output="$RUNS/%N.log" \
    sh -c 'exec "$HEATRUN" run --plain --out "$RUNS/$SLURMD_NODENAME" "$@"' sh "$@"

# By node, so that one which left no run is listed too.
mapfile -t nodes < <(scontrol show hostnames "$SLURM_JOB_NODELIST")
cd "$RUNS" || exit 2
"$HEATRUN" compare --json "${nodes[@]}" >fleet.json
"$HEATRUN" compare "${nodes[@]}"
