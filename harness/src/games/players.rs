//! From a word on the command line to a player that can be started.

use std::convert::Infallible;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use boardjudge_avr_bench::game::{Player, SETUP_TIME};
use boardjudge_avr_bench::whole::{self, Image, Simulator};
use boardjudge_avr_bench::{Chip, Direct, Firmware, Launcher, Libraries};
use boardjudge_reports::record::games;

use super::engine_files::EngineFiles;
use crate::options::SandboxOption;
use boardjudge_base::provenance;
use boardjudge_entry::names;

const BUILT_IN: &str = "player";

/// A player as the user named it.
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Named {
    BuiltIn,
    Path(PathBuf),
    Host(String),
}

/// Firmware that is built, with what may run it.
#[derive(Clone)]
pub(crate) struct Loaded {
    pub(crate) image: Image,
    pub(crate) launcher: Arc<dyn Launcher + Send>,
}

/// One side of a match.
pub(crate) struct Contender {
    pub(crate) player: Player,
    pub(crate) record: games::Player,
    /// Those of an engine on the host.
    files: Option<EngineFiles>,
}

impl FromStr for Named {
    type Err = Infallible;

    fn from_str(word: &str) -> Result<Self, Infallible> {
        Ok(match word.strip_prefix("uci:") {
            Some(command) => Self::Host(command.to_owned()),
            None if word == BUILT_IN => Self::BuiltIn,
            None => Self::Path(word.into()),
        })
    }
}

impl Named {
    /// The names that it could have in reports, best first.
    pub(crate) fn names(&self) -> [String; 2] {
        match self {
            Self::BuiltIn => [BUILT_IN; 2].map(str::to_owned),
            Self::Path(path) => [names::of_path(path), path.display().to_string()],
            Self::Host(command) => [program_of(command).unwrap_or_else(|| "uci".to_owned()), command.clone()],
        }
    }

    /// Whether it is a sketch of the user's. A path that cannot be read counts as one, so that loading it explains why.
    pub(crate) fn is_own_sketch(&self) -> bool {
        matches!(self, Self::Path(path) if Firmware::open_whole(path).ok().is_none_or(|found| found.is_sketch()))
    }

    /// Builds its firmware. An engine on the host has none.
    pub(crate) fn load(&self, chip: Chip, libraries: &Libraries, sandbox: SandboxOption) -> Result<Option<Loaded>> {
        let (firmware, launcher): (_, Arc<dyn Launcher + Send>) = match self {
            Self::Host(_) => return Ok(None),
            Self::BuiltIn => (whole::player(), Arc::new(Direct)),
            Self::Path(path) => {
                let choices = "give `player`, a sketch or its folder, an ELF, a .hex file, or uci:COMMAND";
                ensure!(path.exists(), "{} is neither a file nor a folder; {choices}", path.display());
                let firmware = Firmware::open_whole(path)?.with_libraries(libraries, path)?;
                (firmware, Arc::new(boardjudge_entry::Confined(sandbox.open()?)))
            }
        };
        let image = Image::build(&firmware, chip, &*launcher)?;
        let image = image.map_err(|failure| anyhow!("{}: {failure}\n{}", self.names()[1], failure.log))?;
        Ok(Some(Loaded { image, launcher }))
    }
}

/// The name of the program in a shell command: the first that is not `cd` or the like.
fn program_of(command: &str) -> Option<String> {
    const SHELL_WORDS: [&str; 5] = ["cd", "export", "source", ".", "ulimit"];
    let first_word = |part: &str| {
        let is_prefix = |word: &String| word.contains('=') || word == "exec" || word == "env";
        shlex::split(part.trim_start_matches([' ', '(', '{']))?.into_iter().find(|word| !is_prefix(word))
    };
    let mut programs = command.split([';', '&', '|']).filter_map(first_word);
    programs.find(|word| !SHELL_WORDS.contains(&word.as_str()))?.rsplit('/').next().map(str::to_owned)
}

impl Contender {
    /// Tries the player once, so that a mistyped command or option is an error and not a hundred forfeits.
    pub(crate) fn new(
        name: String,
        named: &Named,
        loaded: Option<Loaded>,
        options: &[(String, String)],
        setup_time: Option<Duration>,
        simulator: &Arc<Simulator>,
    ) -> Result<Self> {
        let mut record = games::Player::default();
        let player = if let Some(Loaded { image, launcher }) = loaded {
            record.mcu = Some(image.chip().to_string());
            record.flash_bytes = Some(image.flash().len() as u64);
            record.sha256 = Some(provenance::sha256(image.flash()));
            Player::firmware(image, simulator.clone(), launcher)
        } else {
            let [_, command] = named.names();
            Player::host(record.command.insert(command))
        };
        let player = player.with_options(options.to_vec()).with_setup_time(setup_time.unwrap_or(SETUP_TIME));
        record.setup_time_ms = setup_time.map(|time| time.as_millis() as u64);
        let remedy =
            if record.mcu.is_some() { "and was built for this --mcu" } else { "and that the command is right" };
        let introduction = player.introduce().with_context(|| name.clone())?.map_err(|reason| {
            anyhow!(
                "{name} cannot play: {reason}; check that it speaks UCI, {remedy}. If it is slow, raise --setup-time"
            )
        })?;
        let values: Vec<&str> = options.iter().map(|(_, value)| value.as_str()).collect();
        let files = introduction.process_group().map(|group| EngineFiles::of_group(group, &values)).transpose()?;
        record.id = introduction.name.clone();
        record.name = name;
        record.options = options.to_vec();
        Ok(Self { player, record, files })
    }

    /// All that its games depend on.
    pub(super) fn identity(&self) -> (&games::Player, Option<&str>) {
        (&self.record, self.files.as_ref().map(|files| files.sha256.as_str()))
    }

    /// An engine is started anew for each game, so one that is rebuilt would mix two engines' games.
    pub(super) fn check_unchanged(&self) -> Result<()> {
        let Some(path) = self.files.as_ref().and_then(EngineFiles::changed) else { return Ok(()) };
        bail!("{}: {} changed during the match; play a copy that stays as it is", self.record.name, path.display())
    }
}
