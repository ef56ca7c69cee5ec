//! The generator's settings. They come from flags or a TOML file, and the flags win.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use boardjudge_datasets::{GENERATOR, Mix, Recipe, Sources};
use boardjudge_solvers::{Fault, Rules};
use rustix::rand::{GetRandomFlags, getrandom};
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use boardjudge_base::config::Config;

/// The seed of boards that are no secret, such as a benchmark's. `generate` once used it too.
pub(crate) const DEFAULT_SEED: u64 = 2007;

/// A seed that nobody can guess. It has 63 bits, since TOML's integers are signed.
pub(crate) fn fresh_seed() -> Result<u64> {
    let mut bytes = [0; 8];
    getrandom(&mut bytes, GetRandomFlags::empty()).context("the system gives no random bytes; choose a --seed")?;
    Ok(u64::from_le_bytes(bytes) >> 1)
}

// The flags are also the keys of a recipe file.
#[derive(clap::Args, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub(crate) struct RecipeOptions {
    /// A TOML file with any of these settings; flags override it
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    recipe: Option<PathBuf>,
    /// How many lines to make [default: 10000]
    #[arg(long, value_name = "N", value_parser = boardjudge_base::count::parse::<u64>)]
    count: Option<u64>,
    /// The seed [default: a fresh random one, which is printed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The generator's version; 1 gives the bytes of earlier releases [default: 2]
    #[arg(long, value_name = "N")]
    generator: Option<u32>,
    /// The rules: literal, challenge, strict or standard [default: challenge]
    #[arg(long, value_name = "PRESET")]
    #[serde(deserialize_with = "boardjudge_base::config::by_name")]
    rules: Option<Rules>,
    /// Weights of the verdicts, in order or as invalid=30,valid=45,check=25 [default: 30,45,25]
    #[arg(long, value_name = "I,V,C", value_parser = mix)]
    mix: Option<Mix>,
    /// Weights of play, scattered, traps and file [default: play=50,scattered=25,traps=25, or file alone]
    #[arg(long, value_name = "NAME=WEIGHT,...", value_parser = sources)]
    sources: Option<Sources>,
    /// The faults of the invalid lines [default: all that the rules test]
    #[arg(long, value_name = "FAULT,...", value_delimiter = ',', value_parser = fault)]
    #[serde(deserialize_with = "faults")]
    faults: Option<Vec<Fault>>,
    /// Make the boards from the real positions or games in this file
    #[arg(long, value_name = "FILE", visible_alias = "dataset")]
    file: Option<PathBuf>,
    /// Let bad lines hold bytes other than printable ASCII
    #[arg(long)]
    any_bytes: bool,
}

impl RecipeOptions {
    /// The recipe, the seed if one was chosen, and the rules.
    pub(crate) fn resolve(self) -> Result<(Recipe, Option<u64>, Rules)> {
        let stored = self.recipe.as_deref().map(Self::read).transpose()?.unwrap_or_default();
        let usual = Recipe::default();
        let recipe = Recipe {
            generator: self.generator.or(stored.generator).or(Some(GENERATOR)),
            count: self.count.or(stored.count).unwrap_or(usual.count),
            any_bytes: self.any_bytes || stored.any_bytes,
            faults: self.faults.or(stored.faults),
            file: self.file.or(stored.file),
            mix: self.mix.or(stored.mix).unwrap_or(usual.mix),
            sources: self.sources.or(stored.sources),
        };
        Ok((recipe, self.seed.or(stored.seed), self.rules.or(stored.rules).unwrap_or_default()))
    }

    fn read(path: &Path) -> Result<Self> {
        let stored: Self = Config::read(path)?.parse()?;
        ensure!(stored != Self::default(), "the recipe {} is empty; add a line such as count = 1000", path.display());
        Ok(Self { file: stored.file.map(|file| path.with_file_name(file)), ..stored })
    }
}

fn mix(text: &str) -> Result<Mix> {
    let [invalid, valid, check] = weights(text, ["invalid", "valid", "check"])?;
    Ok(Mix { invalid, valid, check })
}

fn sources(text: &str) -> Result<Sources> {
    let [play, scattered, traps, file] = weights(text, ["play", "scattered", "traps", "file"])?;
    Ok(Sources { play, scattered, traps, file })
}

/// Reads a number for every name in order, or some names or initials, each with `=WEIGHT` or else the weight 1.
fn weights<const N: usize>(text: &str, names: [&str; N]) -> Result<[u32; N]> {
    let number = |text: &str| boardjudge_base::count::parse::<u32>(text.trim().trim_end_matches('%'));
    let parts: Vec<&str> = text.split([',', ':', '/']).collect();
    if let Ok(numbers) = parts.iter().map(|part| number(part)).collect::<Result<Vec<_>, _>>() {
        return numbers.try_into().ok().with_context(|| format!("give {N} weights, for {}", names.join(", ")));
    }
    let mut weights = [0; N];
    for part in parts {
        let (name, weight) = part.split_once('=').unwrap_or((part, "1"));
        let name = name.trim().to_lowercase();
        let Some(index) = names.iter().position(|known| *known == name || known[..1] == name) else {
            bail!("{name:?} is neither a whole number nor one of {}", names.join(", "));
        };
        weights[index] = number(weight).ok().with_context(|| format!("the weight {weight:?} is not a whole number"))?;
    }
    Ok(weights)
}

fn faults<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Vec<Fault>>, D::Error> {
    let named =
        |name: &String| fault(name).map_err(|remedy| D::Error::custom(format!("unknown fault {name:?}; {remedy}")));
    Vec::deserialize(from)?.iter().map(named).collect::<Result<_, _>>().map(Some)
}

fn fault(name: &str) -> Result<Fault> {
    let found = Fault::ALL.into_iter().find(|fault| fault.name().eq_ignore_ascii_case(name.trim()));
    found.with_context(|| format!("choose among {}", Fault::ALL.map(Fault::name).join(", ")))
}
