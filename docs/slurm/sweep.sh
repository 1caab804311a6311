#!/bin/bash
# Runs a study as a Slurm job array, and then reports on it.
#
#   sweep.sh STUDY SHARDS FOLDER [sbatch options...]
#
# Run it again to finish what a time limit or a failed node left undone.
set -euo pipefail
[ $# -ge 3 ] || { echo "usage: $0 STUDY SHARDS FOLDER [sbatch options...]" >&2; exit 2; }
export STUDY=$1 SHARDS=$2 FOLDER=$3
shift 3
mkdir -p "$FOLDER"

array=$(sbatch --parsable --job-name=sweep --array="1-$SHARDS" --output="$FOLDER/shard-%a.log" "$@" <<'JOB'
#!/bin/bash
exec gossipcalc sweep --study "$STUDY" --jobs "${SLURM_CPUS_PER_TASK:-1}" \
    --shard "$SLURM_ARRAY_TASK_ID/$SHARDS" --results "$FOLDER/shard-$SLURM_ARRAY_TASK_ID.jsonl"
JOB
)

# afterany, since a shard with a failed case exits with 1 and its other cases still count.
sbatch --job-name=report --dependency="afterany:${array%%;*}" --output="$FOLDER/report.log" "$@" <<'JOB'
#!/bin/bash
exec gossipcalc report "$FOLDER"/shard-*.jsonl --out "$FOLDER/report.html"
JOB
