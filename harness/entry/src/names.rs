//! Gives entries, answer files and firmware their names, with one rule for names that clash.

use std::collections::BTreeSet;
use std::path::Path;

use itertools::Itertools;

use crate::archive;

/// A folder's name, or a file's without the extension.
pub fn of_path(path: &Path) -> String {
    if let Some(stem) = path.file_name().and_then(|name| archive::stem(name.to_str()?))
        && !stem.is_empty()
        && !path.is_dir()
    {
        return stem.to_owned();
    }
    // `.` and `..` have no name of their own.
    let real = path.canonicalize().unwrap_or_default();
    let name = if path.is_dir() { path.file_name().or(real.file_name()) } else { path.file_stem() };
    name.unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// Picks a different name for each item from its choices, which are best first and never empty.
///
/// All items that share a name move on to their next choice. If some still share one when their choices run out,
/// the one with the fewest choices keeps it, or else the first. The others add their place in the list: `name (3)`.
pub fn distinct(choices: impl IntoIterator<Item = impl Into<Vec<String>>>) -> Vec<String> {
    let choices: Vec<Vec<String>> = choices.into_iter().map_into().collect();
    let mut left: Vec<&[String]> = choices.iter().map(Vec::as_slice).collect();
    loop {
        let users = left.iter().map(|left| &left[0]).counts();
        let moving = left.iter().positions(|left| left.len() > 1 && users[&left[0]] > 1).collect_vec();
        if moving.is_empty() {
            break;
        }
        moving.into_iter().for_each(|index| left[index] = &left[index][1..]);
    }
    let mut names: Vec<String> = left.iter().map(|left| left[0].clone()).collect();
    let mut taken: BTreeSet<String> = names.iter().cloned().collect();
    let mut kept = BTreeSet::new();
    for index in (0..names.len()).sorted_by_key(|&index| choices[index].len()) {
        if !kept.insert(&left[index][0]) {
            while !taken.insert(names[index].clone()) {
                names[index] += &format!(" ({})", index + 1);
            }
        }
    }
    names
}
