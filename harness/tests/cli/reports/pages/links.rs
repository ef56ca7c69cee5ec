//! Every folder of pages has an index, every page leads back to it, and no link is dead.

use std::path::Path;

use walkdir::WalkDir;

use crate::scratch::Scratch;

pub(super) fn dead_ends(scratch: &Scratch) -> Vec<String> {
    let files = WalkDir::new(scratch.path("")).min_depth(2).into_iter();
    let files = files.filter_entry(|file| !["profile", "kit"].iter().any(|name| file.file_name() == *name));
    let pages = files.flatten().map(|file| file.into_path()).filter(|path| path.extension() == Some("html".as_ref()));
    let pages = Vec::from_iter(pages);
    assert!(pages.len() > 50);
    pages.iter().flat_map(|page| faults(page)).collect()
}

fn faults(page: &Path) -> Vec<String> {
    let (html, folder) = (std::fs::read_to_string(page).unwrap(), page.parent().unwrap());
    let mut links = Vec::from_iter(html.split("<a href=\"").skip(1).map(|rest| rest.split('"').next().unwrap()));
    let is_alive = |link: &str| match link.strip_prefix('#') {
        Some(anchor) => html.contains(&format!("id=\"{anchor}\"")),
        None => folder.join(link).exists(),
    };
    // A private page is sent to its owner alone.
    let needs_way_back = !page.ends_with("index.html") && !folder.ends_with("private");
    let has_way_back = links.iter().any(|link| link.ends_with("index.html"));
    links.retain(|link| !is_alive(link));
    links.extend((needs_way_back && !has_way_back).then_some("an index"));
    links.iter().map(|link| format!("{} does not lead to {link}", page.display())).collect()
}
