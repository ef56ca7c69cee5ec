//! How each language is recognised, built and run. The built-in ones are in `languages.toml`; a contest can add more.

use std::collections::BTreeMap;
use std::path::Path;

use boardjudge_reports::units;
use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::command::Command;
use crate::function::Form;
use crate::{Offered, toolchain};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Language {
    pub(crate) extensions: Vec<String>,
    pub(crate) build: Option<Command>,
    pub(crate) run: Command,
    /// Text that marks the file where the program starts.
    pub(crate) main: Option<String>,
    /// Whether files must be named after their public class, and `{class}` is the one with `main`.
    #[serde(default)]
    pub(crate) java_names: bool,
    /// Whether its files count for the entry's language only if it has no other source and no ready program.
    #[serde(default)]
    pub(crate) fallback: bool,
    /// Programs that it needs, beyond those that its commands start with.
    #[serde(default)]
    pub(crate) needs: Vec<String>,
    /// A command that prints the toolchain's version.
    pub(crate) version: Option<Vec<String>>,
    /// A command that prints where the toolchain really is, for those that are reached through a shim.
    pub(crate) home: Option<Vec<String>>,
    /// Further paths that it may read. A last `*` stands for any ending.
    #[serde(default)]
    pub(crate) reads: Vec<String>,
    #[serde(default)]
    pub(crate) env: BTreeMap<String, String>,
    /// What its runtime says when it has no more memory.
    pub(crate) out_of_memory: Option<String>,
    pub(crate) remedy: Option<String>,
    /// How to build and run a function entry, if the language has them.
    pub(crate) function: Option<Form>,
}

impl Language {
    /// What stands for the language of a ready program.
    pub(crate) fn running(run: Command) -> Self {
        Self { run, ..Self::default() }
    }

    pub(crate) fn owns(&self, file: &str) -> bool {
        let extension = Path::new(file).extension().unwrap_or_default();
        self.extensions.iter().any(|own| extension.eq_ignore_ascii_case(own.trim_start_matches('.')))
    }

    pub(crate) fn starts_in(&self, source: &str) -> bool {
        self.main.as_ref().is_some_and(|mark| source.contains(mark))
    }

    /// Whether it runs a source file, so that any file could be a program.
    pub(crate) fn is_script(&self) -> bool {
        self.run.mentions("{main}")
    }

    pub(crate) fn commands(&self) -> impl Iterator<Item = &Command> {
        self.build.iter().chain([&self.run])
    }

    pub(crate) fn programs(&self) -> impl Iterator<Item = &str> {
        self.needs.iter().map(String::as_str).chain(self.commands().filter_map(Command::program))
    }
}

/// Every language that a contest knows, and those that it offers. Where two claim one extension, the earlier has it.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub struct Languages {
    all: Vec<(String, Language)>,
    #[serde(skip)]
    offered: Offered,
}

impl Languages {
    pub fn built_in() -> Self {
        let table: BTreeMap<_, _> = toml::from_str(include_str!("languages.toml")).expect("the file is tested");
        Self { all: table.into_iter().collect(), offered: Offered::default() }
    }

    /// The built-in languages, after a contest's own.
    pub fn with(own: BTreeMap<String, Language>) -> Self {
        let mut kept = Self::built_in().all;
        kept.retain(|(name, _)| !own.contains_key(name));
        Self { all: own.into_iter().chain(kept).collect(), offered: Offered::default() }
    }

    /// Takes only the entries that `offer` names.
    pub fn offering(self, offer: &[String]) -> anyhow::Result<Self> {
        Ok(Self { offered: Offered::new(offer, &self)?, ..self })
    }

    pub fn offered(&self) -> &Offered {
        &self.offered
    }

    /// As [`Languages::with`], for languages that somebody else wrote down, as in a kit.
    ///
    /// A `home` command runs outside the sandbox, so only those of the built-in languages are kept.
    pub fn with_untrusted(mut own: BTreeMap<String, Language>) -> Self {
        let built_in = Self::built_in();
        for language in own.values_mut() {
            language.home.take_if(|home| built_in.iter().all(|(_, known)| known.home.as_ref() != Some(home)));
        }
        Self::with(own)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &Language)> {
        self.all.iter().map(|(name, language)| (name.as_str(), language))
    }

    pub(crate) fn of_file(&self, file: &str) -> Option<&str> {
        self.iter().find(|(_, language)| language.owns(file)).map(|(name, _)| name)
    }

    /// Finds a language by its name or by an extension, as in `python`, `py` or `C#`.
    pub(crate) fn named(&self, name: &str) -> Option<(&str, &Language)> {
        let name = name.to_lowercase().replace('#', "sharp");
        let by_name = self.iter().find(|(known, _)| known.to_lowercase() == name);
        by_name.or_else(|| self.iter().find(|(_, language)| language.extensions.contains(&name)))
    }

    /// The name under which a record has this language.
    pub fn name_of(&self, name: &str) -> Option<&str> {
        Some(self.named(name)?.0)
    }

    /// Each offered language's function and its warm-up, as the statement shows them.
    pub fn functions(&self) -> Vec<String> {
        let describe = |(name, language): (&str, &Language)| {
            let Form { signature, warm_up, .. } = language.function.as_ref()?;
            Some(format!("{name}: `{signature}`, with a warm-up of {}", units::counted(*warm_up as u64, "board")))
        };
        self.iter().filter(|(name, _)| self.offered.has_language(name)).filter_map(describe).collect()
    }

    /// Each offered language's name, its compiler on this machine and its commands, as the statement shows them.
    pub fn described(&self) -> Vec<String> {
        let describe = |(name, language): &(String, Language)| {
            let version = language.version.as_deref().and_then(toolchain::first_line_of);
            let compiler = version.map(|version| format!(", with {version}")).unwrap_or_default();
            let commands = language.commands().map(Command::text).join("`, then `");
            format!("{name} (`.{}`){compiler}: `{commands}`", language.extensions.join("`, `."))
        };
        self.all.par_iter().filter(|(name, _)| self.offered.has_language(name)).map(describe).collect()
    }
}
