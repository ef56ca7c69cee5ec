//! Turns a firmware's profile into the record's form, and names the files that are kept beside it.

use boardjudge_avr_bench::{self as avr, Spent};
use boardjudge_reports::record::avr::{Measured, Results};
use boardjudge_reports::record::{Cost, Profile, file_stem};

/// A file for the run folder, as path and content.
pub(crate) type Kept = (String, Vec<u8>);

/// `kinds` has the indices of each kind's boards.
pub(super) fn record(found: avr::Profile, measured: &Measured, kinds: &[(String, Vec<usize>)]) -> (Profile, [Kept; 2]) {
    let mut profile = Profile::default();
    (profile.name, profile.mcu) = (measured.firmware.clone(), Some(measured.mcu.clone()));
    profile.reason = found.functions.is_empty().then(|| "it stopped at a fault".to_owned());
    if found.labels != found.functions {
        profile.labels =
            found.labels.into_iter().map(|(name, spent)| (name, Cost::new(spent.cycles, None, None))).collect();
    }
    let function = |(name, spent): (String, Spent)| (name, Cost::new(spent.cycles, None, Some(spent.calls)));
    profile.functions = found.functions.into_iter().map(function).collect();
    for source in found.sources {
        let lines = source.lines.into_iter().map(|(number, cycles)| (number, Cost::new(cycles, None, None))).collect();
        profile.add_source(&source.path.to_string_lossy(), &source.text, &lines);
    }
    match &measured.results {
        Results::Boards(boards) if measured.failure.is_none() => {
            let cycles = |indices: &[usize]| indices.iter().map(|&at| boards.cycles[at].0).sum();
            let cost = |indices: &[usize]| Cost::new(cycles(indices), None, Some(indices.len() as u64));
            profile.kinds = kinds.iter().map(|(name, indices)| (name.clone(), cost(indices))).collect();
            profile.items = boards.cycles.len() as u64;
        }
        Results::Boards(_) => {}
        Results::Positions(positions) => profile.items = positions.len() as u64,
    }
    let path = |extension| format!("firmware/{}.{}.{extension}", file_stem(&measured.firmware), measured.mcu);
    let files = [(path("elf"), found.elf), (path("lst"), found.listing.into_bytes())];
    profile.files = files.iter().map(|(path, _)| path.clone()).collect();
    (profile, files)
}
