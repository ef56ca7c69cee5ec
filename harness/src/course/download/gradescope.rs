//! Gradescope's "Export Submissions": folders `submission_ID`, and a YAML file with their senders and times.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use boardjudge_datasets::text;
use boardjudge_reports::record::Person;
use serde::Deserialize;

use super::{Download, Hints, name_of};
use crate::course::index::Origin;
use crate::course::spelling::composed;
use crate::course::store::HandIn;
use crate::course::terms::parse_time;

const METADATA: &str = "submission_metadata.yml";

/// It holds every autograder's output too.
const MOST_MEGABYTES: u64 = 256;

/// The keys are Ruby's symbols.
#[derive(Deserialize)]
struct Submission {
    #[serde(rename = ":submitters", alias = "submitters")]
    submitters: Vec<Submitter>,
    #[serde(rename = ":created_at", alias = "created_at")]
    created_at: Option<String>,
}

#[derive(Deserialize)]
struct Submitter {
    #[serde(rename = ":name", alias = "name")]
    name: Option<String>,
    #[serde(rename = ":sid", alias = "sid")]
    sid: Option<String>,
    #[serde(rename = ":email", alias = "email")]
    email: Option<String>,
}

pub(super) fn take(download: &mut Download, folder: &Path, paths: &mut Vec<PathBuf>, _: &Hints) -> Result<()> {
    let file = folder.join(METADATA);
    if !paths.contains(&file) {
        return Ok(());
    }
    ensure!(file.metadata()?.len() <= MOST_MEGABYTES << 20, "{METADATA} is over {MOST_MEGABYTES} MB");
    let text = text::decode(&fs::read(&file).with_context(|| format!("cannot read {METADATA}"))?);
    // Some exports end the document between two submissions, and go on without starting another.
    let text = text.lines().map(|line| if line.trim_end() == "..." { "" } else { line }).collect::<Vec<_>>().join("\n");
    let submissions: BTreeMap<String, Submission> =
        serde_yaml_ng::from_str(&text).map_err(|error| anyhow!("{METADATA}: {error}; export the submissions again"))?;
    paths.retain(|path| *path != file);
    for (name, Submission { submitters, created_at }) in submissions {
        let Some(place) = paths.iter().position(|path| name_of(path) == name) else {
            download.unplaced.push(format!("{name}: {METADATA} lists it, but the export lacks it"));
            continue;
        };
        let path = paths.remove(place);
        let senders: Option<Vec<Person>> = submitters.into_iter().map(person).collect();
        let Some(senders) = senders.filter(|senders| !senders.is_empty()) else {
            download.pass_over(&path, "Gradescope gives no student ID or email address for it");
            continue;
        };
        // In YAML, a time with no zone is in UTC.
        let time = created_at.map(|time| parse_time(&time).or_else(|error| parse_time(&(time + "Z")).or(Err(error))));
        let time = time.transpose().map_err(|message| anyhow!("{METADATA}, under {name}: {message}"))?;
        let files = if path.is_dir() { download.files_in(&path)? } else { vec![(name.into(), path)] };
        let time = time.map(|time| time.as_second());
        download.hand_ins.push(HandIn { senders, origin: Origin::Gradescope, files, time, ..HandIn::default() });
    }
    Ok(())
}

fn person(Submitter { name, sid, email }: Submitter) -> Option<Person> {
    let [name, sid, email] =
        [name, sid, email].map(|text| Some(composed(text?.trim())).filter(|text| !text.is_empty()));
    let id = sid.or(email.clone())?;
    let mut person = Person::new(&id, name.as_ref().unwrap_or(&id));
    person.email = email.unwrap_or_default();
    Some(person)
}
