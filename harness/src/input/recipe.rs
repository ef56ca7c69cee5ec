//! A recipe from a TOML file, with flags laid over it.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use boardjudge_datasets::{Mix, Recipe, Sources, text};
use boardjudge_solvers::{Fault, Rules};
use serde::Deserialize;
use toml::de::{DeTable, Deserializer, ValueDeserializer};

const LARGEST_FILE: u64 = 1 << 20;

#[derive(clap::Args)]
pub(crate) struct RecipeOptions {
    /// A TOML file with any of these settings; flags override it
    #[arg(long, value_name = "FILE")]
    recipe: Option<PathBuf>,
    /// How many lines to make [default: 10000]
    #[arg(long, value_name = "N")]
    count: Option<u64>,
    /// The seed [default: 2007]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The rules: literal, challenge, strict or standard [default: challenge]
    #[arg(long, value_name = "PRESET")]
    rules: Option<Rules>,
    /// Weights of the verdicts, in order or as invalid=30,valid=45,check=25 [default: 30,45,25]
    #[arg(long, value_name = "I,V,C", value_parser = mix)]
    mix: Option<Mix>,
    /// Weights of play, scattered, traps and file [default: play=50,scattered=25,traps=25, or file alone]
    #[arg(long, value_name = "NAME=WEIGHT,...", value_parser = sources)]
    sources: Option<Sources>,
    /// The faults of the invalid lines [default: all that the rules test]
    #[arg(long, value_name = "FAULT,...", value_delimiter = ',', value_parser = fault)]
    faults: Option<Vec<Fault>>,
    /// Draw valid boards and near misses from this file of real positions or games
    #[arg(long, value_name = "FILE", visible_alias = "dataset")]
    file: Option<PathBuf>,
    /// Let bad lines hold bytes other than printable ASCII
    #[arg(long)]
    any_bytes: bool,
}

/// A recipe, and the two settings that go with it.
#[derive(Default)]
pub(crate) struct RecipeFile {
    pub(crate) recipe: Recipe,
    pub(crate) seed: Option<u64>,
    pub(crate) rules: Option<Rules>,
}

impl RecipeOptions {
    pub(crate) fn resolve(self) -> Result<RecipeFile> {
        let read =
            |path: &Path| RecipeFile::read(path).with_context(|| format!("cannot read the recipe {}", path.display()));
        let RecipeFile { recipe, seed, rules } = self.recipe.as_deref().map(read).transpose()?.unwrap_or_default();
        let recipe = Recipe {
            count: self.count.unwrap_or(recipe.count),
            any_bytes: self.any_bytes || recipe.any_bytes,
            faults: self.faults.or(recipe.faults),
            file: self.file.or(recipe.file),
            mix: self.mix.unwrap_or(recipe.mix),
            sources: self.sources.or(recipe.sources),
        };
        Ok(RecipeFile { recipe, seed: self.seed.or(seed), rules: self.rules.or(rules) })
    }
}

impl RecipeFile {
    fn read(path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        let file: Box<dyn Read> =
            if path == Path::new("-") { Box::new(std::io::stdin()) } else { Box::new(File::open(path)?) };
        file.take(LARGEST_FILE + 1).read_to_end(&mut bytes)?;
        ensure!(bytes.len() as u64 <= LARGEST_FILE, "it is over the limit of 1 MiB; positions go with --file");
        let text = text::decode(&bytes);
        let (mut recipe, seed, rules) = parse(&text).map_err(|mut error| {
            error.set_input(Some(&text));
            error
        })?;
        recipe.file = recipe.file.map(|file| path.with_file_name("").join(file));
        Ok(Self { recipe, seed, rules: rules.map(|name| name.parse()).transpose()? })
    }
}

/// Takes the two keys out by hand, since `serde(flatten)` would lose the lines of errors and let unknown keys pass.
fn parse(text: &str) -> Result<(Recipe, Option<u64>, Option<String>), toml::de::Error> {
    let mut table = DeTable::parse(text)?;
    let mut take = |key| table.get_mut().remove(key).map(ValueDeserializer::from);
    let seed = take("seed").map(u64::deserialize).transpose()?;
    let rules = take("rules").map(String::deserialize).transpose()?;
    Ok((Recipe::deserialize(Deserializer::from(table))?, seed, rules))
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
    let number = |text: &str| text.trim().trim_end_matches('%').parse::<u32>();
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

fn fault(name: &str) -> Result<Fault> {
    let found = Fault::ALL.into_iter().find(|fault| fault.name().eq_ignore_ascii_case(name.trim()));
    found.with_context(|| format!("choose among {}", Fault::ALL.map(Fault::name).join(", ")))
}
