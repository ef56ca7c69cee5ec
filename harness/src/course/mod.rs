//! A course, from the download of hand-ins to the gradebook.
//!
//! `download` finds the hand-ins in what a course system delivers, and `class_list` reads who is in the class. `store`
//! keeps both in the contest's folder. `entrants` works out who owns what and which version counts, under the deadline
//! that `terms` reads. `gradebook` writes grades into the course system's own file.

pub(crate) mod checksums;
mod class_list;
mod download;
pub(crate) mod entrants;
pub(crate) mod gradebook;
pub(crate) mod grading;
pub(crate) mod grading_statement;
mod import;
mod people;
mod sheet;
pub(crate) mod statement;
mod store;
pub(crate) mod terms;

pub(crate) use import::import;
