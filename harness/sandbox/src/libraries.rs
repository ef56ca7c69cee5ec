//! Shared libraries outside the system's folders, as on a cluster that loads its software from modules.

use crate::Job;

const VARIABLE: &str = "LD_LIBRARY_PATH";

impl Job {
    /// Lets the job load libraries from where the judge's `LD_LIBRARY_PATH` says. Only for the judge's own programs,
    /// since the job can then read those folders.
    pub fn inherit_libraries(&mut self) {
        let listed = std::env::var_os(VARIABLE).unwrap_or_default();
        let folders: Vec<_> =
            std::env::split_paths(&listed).filter(|path| path.is_absolute() && path.is_dir()).collect();
        if let Ok(joined) = std::env::join_paths(&folders)
            && !folders.is_empty()
        {
            self.env.insert(VARIABLE.to_owned(), joined.to_string_lossy().into_owned());
            self.tools.extend(folders);
        }
    }
}
