//! A course, from the download of hand-ins to the gradebook.
//!
//! `download` finds the hand-ins in what a course system delivers, and `class_list` reads who is in the class. `import`
//! puts both in the `store`, whose `index` holds only facts. From those, `class` and `entrants` work out who owns what,
//! `order` and `counting` which version counts, and `lateness` how late it was under the `terms`. `gradebook` writes
//! grades into the course system's own file, in the `rows` that they belong in.
//!
//! The live server adds uploads to the same store at the `desk`, and sees who has handed in what as a `roll`.

mod aliases;
mod arrivals;
pub(crate) mod checksums;
mod class;
mod class_list;
mod counting;
mod dates;
pub(crate) mod desk;
mod download;
pub(crate) mod entrants;
pub(crate) mod exceptions;
pub(crate) mod format;
pub(crate) mod gradebook;
pub(crate) mod grading;
mod import;
mod import_report;
mod index;
mod lateness;
mod moodle_feedback;
mod order;
mod people;
pub(crate) mod roll;
mod rows;
mod sheet;
mod spelling;
mod store;
pub(crate) mod terms;
mod worksheet;

pub(crate) use entrants::leaves_work_out;
pub(crate) use import::{Request, import};
pub(crate) use index::is_of_an_earlier_release;
pub(crate) use lateness::seconds;
pub(crate) use store::{GIT_ATTRIBUTES, digest, files_in, sync_folder};

/// The folder of a contest that holds its entries.
pub(crate) const ENTRIES: &str = "entries";
