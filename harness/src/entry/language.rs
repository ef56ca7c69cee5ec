//! How each language is recognised, built and run. The built-in ones are in `languages.toml`; a contest can add more.

use std::collections::BTreeMap;
use std::path::Path;

use boardjudge_reports::units;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::command::Command;
use super::function::Form;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Language {
    pub(super) extensions: Vec<String>,
    pub(super) build: Option<Command>,
    pub(super) run: Command,
    /// Text that marks the file where the program starts.
    pub(super) main: Option<String>,
    /// Whether files must be named after their public class, and `{class}` is the one with `main`.
    #[serde(default)]
    pub(super) java_names: bool,
    /// Whether its files count for the entry's language only if it has no other source and no ready program.
    #[serde(default)]
    pub(super) fallback: bool,
    /// Programs that it needs, beyond those that its commands start with.
    #[serde(default)]
    pub(super) needs: Vec<String>,
    /// A command that prints the toolchain's version.
    pub(super) version: Option<Vec<String>>,
    /// A command that prints where the toolchain really is, for those that are reached through a shim.
    pub(super) home: Option<Vec<String>>,
    /// Further paths that it may read. A last `*` stands for any ending.
    #[serde(default)]
    pub(super) reads: Vec<String>,
    #[serde(default)]
    pub(super) env: BTreeMap<String, String>,
    /// What its runtime says when it has no more memory.
    pub(super) out_of_memory: Option<String>,
    pub(super) remedy: Option<String>,
    /// How to build and run a function entry, if the language has them.
    pub(super) function: Option<Form>,
}

impl Language {
    /// What stands for the language of a ready program.
    pub(super) fn running(run: Command) -> Self {
        Self { run, ..Self::default() }
    }

    pub(super) fn owns(&self, file: &str) -> bool {
        let extension = Path::new(file).extension().unwrap_or_default();
        self.extensions.iter().any(|own| extension.eq_ignore_ascii_case(own.trim_start_matches('.')))
    }

    pub(super) fn starts_in(&self, source: &str) -> bool {
        self.main.as_ref().is_some_and(|mark| source.contains(mark))
    }

    pub(super) fn commands(&self) -> impl Iterator<Item = &Command> {
        self.build.iter().chain([&self.run])
    }

    pub(super) fn programs(&self) -> impl Iterator<Item = &str> {
        self.needs.iter().map(String::as_str).chain(self.commands().filter_map(Command::program))
    }
}

/// Every language that a contest accepts. Where two claim one extension, the earlier has it.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Languages(Vec<(String, Language)>);

impl Languages {
    pub(crate) fn built_in() -> Self {
        let table: BTreeMap<_, _> = toml::from_str(include_str!("languages.toml")).expect("the file is tested");
        Self(table.into_iter().collect())
    }

    /// The built-in languages, after a contest's own.
    pub(crate) fn with(own: BTreeMap<String, Language>) -> Self {
        let mut kept = Self::built_in().0;
        kept.retain(|(name, _)| !own.contains_key(name));
        Self(own.into_iter().chain(kept).collect())
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (&str, &Language)> {
        self.0.iter().map(|(name, language)| (name.as_str(), language))
    }

    pub(super) fn of_file(&self, file: &str) -> Option<&str> {
        self.iter().find(|(_, language)| language.owns(file)).map(|(name, _)| name)
    }

    /// Finds a language by its name or by an extension, as in `python`, `py` or `C#`.
    pub(super) fn named(&self, name: &str) -> Option<(&str, &Language)> {
        let name = name.to_lowercase().replace('#', "sharp");
        let by_name = self.iter().find(|(known, _)| known.to_lowercase() == name);
        by_name.or_else(|| self.iter().find(|(_, language)| language.extensions.contains(&name)))
    }

    /// Each language's function and its warm-up, as the statement shows them.
    pub(crate) fn functions(&self) -> Vec<String> {
        let describe = |(name, language): (&str, &Language)| {
            let Form { signature, warm_up, .. } = language.function.as_ref()?;
            Some(format!("{name}: `{signature}`, with a warm-up of {}", units::counted(*warm_up as u64, "board")))
        };
        self.iter().filter_map(describe).collect()
    }

    /// Each language's name and build command, as the statement shows them.
    pub(crate) fn described(&self) -> Vec<String> {
        let describe = |(name, language): (&str, &Language)| {
            let commands = language.commands().map(Command::text).join("`, then `");
            format!("{name} (`.{}`): `{commands}`", language.extensions.join("`, `."))
        };
        self.iter().map(describe).collect()
    }
}
