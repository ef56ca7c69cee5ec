//! `judge --slurm` against mocks of `sbatch` and `squeue` that behave as some sites' do.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use super::{ALL_VALID, contest, set, words};
use crate::scratch::{Ran, Scratch};

/// Notes its arguments, keeps the script for `squeue` to run, and prints `$SAYS` with the job's id for `ID`.
const SBATCH: &str = r#"#!/bin/bash
echo "$*" >> mock/submitted
id=$((40 + $(wc -l < mock/submitted)))
cat > mock/$id.sh
printf '%s\n' "$@" > mock/$id.options
printf "${SAYS//ID/$id}\n"
"#;

/// Shows a job as pending `$WAITS` times, and then runs it. Filters, or the wrong cluster, hide the job.
/// With `$LATE`, the first shard's record appears only some seconds after the job has ended.
const SQUEUE: &str = r#"#!/bin/bash
echo "$EPOCHSECONDS" >> mock/asked
[[ $* =~ --jobs\ ([0-9]+) && -e mock/${BASH_REMATCH[1]}.sh ]] || { echo 'Invalid job id specified' >&2; exit 1; }
id=${BASH_REMATCH[1]}
[[ -z $SQUEUE_PARTITION ]] || exit 0
if [[ $SAYS == *';beta' ]]; then
    [[ $* == *--clusters=beta* ]] || exit 0
    echo 'CLUSTER: beta'
fi
(($(wc -l < mock/asked) > ${WAITS:-0})) || { echo PENDING; exit; }
log=$(sed -n 's/^--output=//p' mock/$id.options)
tasks=$(sed -n 's/^--array=//p' mock/$id.options | tr , ' ')
for task in ${tasks:-none}; do
    SLURM_JOB_ID=$id SLURM_ARRAY_TASK_ID=$task sh mock/$id.sh &> "${log//%a/$task}"
done
rm mock/$id.sh
if [[ $LATE ]]; then
    mv cup/run/shards/1/run.json mock/late
    (sleep 2; mv mock/late cup/run/shards/1/run.json) &> /dev/null &
fi
"#;

fn cluster() -> Scratch {
    let scratch = contest();
    scratch.write("cup/entries/bob.sh", ALL_VALID);
    for (name, script) in [("mock/sbatch", SBATCH), ("mock/squeue", SQUEUE)] {
        scratch.write(name, script);
        fs::set_permissions(scratch.path(name), Permissions::from_mode(0o755)).unwrap();
    }
    scratch
}

fn judge(scratch: &Scratch, options: &str, env: &[(&str, &str)]) -> Ran {
    let path = format!("{}:{}", scratch.path("mock").display(), std::env::var("PATH").unwrap());
    let mut command = scratch.command(&words(&format!("judge cup --slurm 2 {options}")));
    Ran::of(command.env("PATH", path).env("SAYS", "ID").envs(env.iter().copied()))
}

fn submissions(scratch: &Scratch) -> Vec<String> {
    scratch.read("mock/submitted").lines().map(str::to_owned).collect()
}

#[test]
fn each_shard_is_submitted_once_whatever_the_site_prints_filters_or_delays() {
    for env in [
        ("SAYS", "ID;beta"),
        ("SAYS", "2027 allocation: 90 per cent used\\nID"),
        ("SQUEUE_PARTITION", "gpu"),
        ("LATE", "yes"),
    ] {
        let scratch = cluster();
        let ran = judge(&scratch, "", &[env]);
        assert_eq!((ran.code, submissions(&scratch).len()), (Some(0), 1), "{env:?} {ran:?}");
        assert_eq!(scratch.csv("cup/run/leaderboard.csv").len(), 2);
    }
}

#[test]
fn the_queue_is_asked_less_and_less_often() {
    let scratch = cluster();
    assert_eq!(judge(&scratch, "", &[("WAITS", "2")]).code, Some(0));
    let asked: Vec<u64> = scratch.read("mock/asked").lines().map(|second| second.parse().unwrap()).collect();
    assert!(asked.len() == 3 && asked[1] - asked[0] >= 2 && asked[2] - asked[1] >= 4, "{asked:?}");
}

#[test]
fn memory_is_asked_for_and_a_finished_speed_round_is_kept() {
    let scratch = cluster();
    set(&scratch, "tiebreak = \"claimed\"", "tiebreak = \"measured\"");
    set(&scratch, "[speed]", "[speed]\nbudget_seconds = 0");
    set(&scratch, "memory_mb = 1024", "memory_mb = 5000");
    let ran = judge(&scratch, "", &[]);
    let (submitted, record) = (submissions(&scratch), scratch.read("cup/run/run.json"));
    assert!(
        submitted[0].contains("--mem-per-cpu=5272M") && submitted[1].contains("--exclusive --mem=5272M"),
        "{ran:?}"
    );
    assert_eq!(judge(&scratch, "", &[]).code, Some(0));
    assert_eq!((submissions(&scratch).len(), scratch.read("cup/run/run.json")), (2, record));

    scratch.write("cup/entries/bob.sh", format!("{ALL_VALID}# again"));
    assert_eq!(judge(&scratch, "--sbatch=--mem=9G", &[]).code, Some(0));
    let submitted = submissions(&scratch);
    assert!(
        submitted.len() == 4 && submitted[2..].iter().all(|line| line.matches("--mem").count() == 1),
        "{submitted:?}"
    );
}

#[test]
fn trouble_is_reported_with_its_cause() {
    let scratch = cluster();
    scratch.write("cup/run/shards/1.log", "mine");
    assert!(judge(&scratch, "", &[]).stderr.contains("shards/1.log is in the way"));
    fs::remove_file(scratch.path("cup/run/shards/1.log")).unwrap();

    let ran = judge(&scratch, "", &[("SAYS", "Welcome")]);
    assert!(ran.stderr.contains("no job id") && submissions(&scratch).len() == 1, "{ran:?}");

    scratch.write("cup/run/shards/2/index.html", "mine");
    let ran = judge(&scratch, "", &[]);
    assert!(ran.stderr.contains("shards 2 failed 3 times") && ran.stderr.contains("2/index.html"), "{ran:?}");
}

#[test]
fn every_workflow_in_the_manual_has_a_trigger() {
    let pages = fs::read_dir("../docs").unwrap().filter_map(|page| fs::read_to_string(page.unwrap().path()).ok());
    let manual: String = pages.collect();
    let blocks = manual.split("```yaml").skip(1).filter_map(|rest| rest.split("```").next());
    let workflows: Vec<_> = blocks.filter(|block| block.contains("\njobs:")).collect();
    assert!(workflows.len() >= 2 && workflows.iter().all(|workflow| workflow.contains("\non:")), "{workflows:#?}");
}
