//! Fixed test cases. Their verdicts were computed with python-chess, so they do not depend on this crate.

use crate::{Fault, Faults, Rules, Verdict};

/// A line and what is known of it.
#[derive(Clone, Copy, Debug)]
pub struct Case {
    /// The line, without an ending.
    pub line: &'static [u8],
    /// Its verdict under each preset, in the order of [`Rules::PRESETS`].
    pub verdicts: [(Rules, Verdict); 4],
    /// Its faults under [`Rules::STRICT`].
    pub strict_faults: Faults,
    /// What the case is about, or `-`.
    pub note: &'static str,
}

/// A few dozen lines that each show one rule or trap, then some thousands of mixed ones.
pub fn cases() -> Vec<Case> {
    let files = [include_str!("../../cases/named.tsv"), include_str!("../../cases/mixed.tsv")];
    let rows = files.into_iter().flat_map(|file| file.lines().skip(1));
    rows.map(|row| parse(row).expect("the embedded cases are well formed")).collect()
}

fn parse(row: &'static str) -> Option<Case> {
    let mut fields = row.split('\t');
    let line = fields.next()?.as_bytes();
    let mut verdicts = Rules::PRESETS.map(|(_, rules)| (rules, Verdict::Invalid));
    for (_, verdict) in &mut verdicts {
        *verdict = Verdict::from_letter(fields.next()?.bytes().next()?)?;
    }
    let names = fields.next()?.split(',').filter(|&name| name != "-");
    let strict_faults = names.map(|name| Fault::ALL.into_iter().find(|fault| fault.name() == name));
    Some(Case { line, verdicts, strict_faults: strict_faults.collect::<Option<_>>()?, note: fields.next()? })
}
