//! Which of two versions is the newer one. The order in which they were imported proves nothing.
//!
//! Canvas's file numbers decide first, then the times of handing in, and then the dates of the files in the download.

use std::cmp::Ordering;

use itertools::Itertools;

use super::dates::{DateSource, WIDEST_OFFSET};
use super::index::Version;

/// Whether the version at `this` certainly came before the one at `that`.
pub(super) fn is_older(all: &[Version], this: usize, that: usize) -> bool {
    // Uploads are stored as they come, whatever the server's clock did meanwhile.
    if all[this].uploader.is_some() && all[that].uploader.is_some() {
        return this < that;
    }
    let is_migrated = |at: usize| all[at].date.is_some_and(|date| date.source == DateSource::Import);
    let by_import = (is_migrated(this) && is_migrated(that)).then(|| this.cmp(&that));
    compare(&all[this], &all[that]).or(by_import) == Some(Ordering::Less)
}

/// The surest evidence that tells them apart decides.
fn compare(this: &Version, that: &Version) -> Option<Ordering> {
    let by = |key: fn(&Version) -> Option<i64>| Some(key(this)?.cmp(&key(that)?)).filter(|order| order.is_ne());
    let across_zones = || {
        let time = |version: &Version| version.exact_time().or(version.arrival.local_time);
        let difference = time(this)?.saturating_sub(time(that)?);
        (difference.saturating_abs() > WIDEST_OFFSET).then(|| difference.cmp(&0))
    };
    by(|version| version.file_id?.try_into().ok())
        .or_else(|| by(Version::exact_time))
        .or_else(|| by(|version| version.sent_again.or(version.arrival.local_time)))
        .or_else(across_zones)
        .or_else(|| by(|version| version.commit.as_ref()?.number.try_into().ok()))
        .or_else(|| this.date?.compare(that.date?))
}

/// Oldest first. Those whose order is unknown stay in the order of import.
pub(super) fn sorted(all: &[Version], own: &[usize]) -> Vec<usize> {
    let older_ones = |at: usize| own.iter().filter(|&&other| is_older(all, other, at)).count();
    own.iter().copied().sorted_by_cached_key(|&at| (older_ones(at), at)).collect()
}

/// The version that counts among these, which are sorted. Nothing, if that cannot be told.
///
/// A choice with `--use` stands until newer work arrives.
pub(super) fn newest(all: &[Version], own: &[usize]) -> Option<usize> {
    let is_outdone = |at: usize| own.iter().any(|&other| is_older(all, at, other));
    let contenders = own.iter().copied().filter(|&at| !is_outdone(at)).collect_vec();
    let choice = own.iter().filter_map(|&at| Some((all[at].chosen_among?, at))).max();
    if let Some((among, chosen)) = choice
        && contenders.iter().all(|&at| at < among || all[at].sha256 == all[chosen].sha256)
    {
        return Some(chosen);
    }
    contenders.last().copied().filter(|_| contenders.iter().map(|&at| &all[at].sha256).all_equal())
}
