//! The work of the regression gate: gets an old and a new record for `compare`, or one of many commits for `bench`.
//!
//! `git` finds what the user has named. `stored` opens two runs, and `firmware` simulates two versions. `versions`,
//! `builds` and `commits` each make a lineup, which `trial` counts and times by turns. The verdicts are worked out from
//! the records, in the reports' `Comparison`.

pub(crate) mod builds;
pub(crate) mod commits;
pub(crate) mod firmware;
mod git;
pub(crate) mod stored;
mod trial;
pub(crate) mod versions;

pub(crate) use git::Source;
pub(crate) use trial::Trial;
