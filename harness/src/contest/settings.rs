//! `contest.toml`.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use boardjudge_avr_bench::Chip;
use boardjudge_datasets::Recipe;
use boardjudge_reports::record::{Clock, Contest, CourseTerms, Limits, RankBy, Scoring, Tiebreak};
use boardjudge_solvers::Rules;
use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::{Format, presets};
use crate::course::grading::{AdjustmentTable, GradingTable};
use crate::course::terms::{self, LateTable};
use boardjudge_base::config::{Config, Named};
use boardjudge_entry::{Language, Languages};
use boardjudge_sandbox::DEFAULT_LIMITS;

pub(crate) const FILE: &str = "contest.toml";

/// The value of `cores` that sets no limit.
const ALL_CORES: &str = "all";

/// A contest's terms, checked, with its paths made usable from here.
#[derive(Clone)]
pub(crate) struct Settings {
    pub(crate) folder: PathBuf,
    pub(crate) title: String,
    pub(crate) seed: Option<u64>,
    pub(crate) dataset: Option<PathBuf>,
    pub(crate) recipe: Recipe,
    pub(crate) rules: Rules,
    pub(crate) scoring: Scoring,
    pub(crate) tiebreak: Tiebreak,
    /// Whether false checks break ties in the AVR class too. The statement of format 1 says that they do not.
    pub(super) avr_false_checks: bool,
    pub(crate) rank_by: RankBy,
    pub(crate) secret: bool,
    pub(crate) pace_setters: Vec<String>,
    pub(crate) limits: Limits,
    /// How many cores one run may use, if not all.
    pub(crate) cores: Option<usize>,
    pub(crate) speed: Speed,
    pub(crate) mcu: Chip,
    /// The cycles that firmware may spend on one board.
    pub(crate) cycle_budget: u64,
    pub(crate) languages: Languages,
    pub(crate) course: CourseTerms,
    pub(crate) serve: Serve,
    /// Whether the file has a table `[grading]` or `[adjustments]`, or ranks by grade.
    pub(super) states_grading: bool,
    /// The name of the practice round that is being held, if one is.
    pub(super) practice: Option<String>,
}

#[derive(Clone, Serialize)]
pub(crate) struct Speed {
    pub(crate) clock: Clock,
    pub(crate) margin_percent: f64,
    pub(crate) budget_seconds: Option<f64>,
    /// Other boards for the round: a file, or so many from the contest's recipe.
    pub(crate) dataset: Option<PathBuf>,
    pub(crate) count: Option<u64>,
}

/// `[serve]`. Times are in RFC 3339.
#[derive(Clone)]
pub(crate) struct Serve {
    pub(crate) opens: Option<String>,
    pub(crate) freeze: Option<String>,
    pub(crate) per_hour: usize,
}

impl Settings {
    pub(crate) fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE);
        let shown = folder.display();
        ensure!(!folder.is_file(), "{shown} is a file; name the contest's folder, the one that holds {FILE}");
        ensure!(path.exists(), "{shown} has no {FILE}; make a contest with `boardjudge init {shown}`");
        Self::of(&Config::read(&path)?, folder)
    }

    /// Reads what the folder's file held at some time.
    pub(crate) fn of_bytes(folder: &Path, bytes: &[u8]) -> Result<Self> {
        Self::of(&Config::of_bytes(bytes, folder.join(FILE).display().to_string())?, folder)
    }

    fn of(config: &Config, folder: &Path) -> Result<Self> {
        let format = Format::of(config)?;
        config.parse::<File>()?.check(config, folder, format)
    }

    pub(crate) fn final_seed(&self) -> Result<u64> {
        let path = self.folder.join(FILE);
        self.seed.with_context(|| format!("{} has neither `seed` nor `dataset`; add one of them", path.display()))
    }

    /// Whether its boards come from a recipe that draws on no file.
    pub(super) fn generates_any_number(&self) -> bool {
        self.dataset.is_none() && self.recipe.file.is_none()
    }

    /// A seed for another purpose, from which the final seed cannot be worked out.
    pub(super) fn seed_for(&self, purpose: &str) -> u64 {
        let digest = boardjudge_base::provenance::sha256(format!("{purpose} {:?}", self.seed));
        u64::from_str_radix(&digest[..13], 16).expect("a digest is hexadecimal")
    }

    /// Makes these the terms of a practice round. It has a seed of its own, and draws on none of the final's files.
    pub(crate) fn practise(&mut self, name: &str) {
        self.seed = Some(self.seed_for(&format!("practice round {name}")));
        if self.recipe.file.is_some() {
            let Recipe { generator, count, any_bytes, .. } = self.recipe;
            self.recipe = Recipe { generator, count, any_bytes, ..Recipe::default() };
        }
        self.dataset = None;
        self.speed.dataset = None;
        self.title += &format!(", practice round {name}");
        self.practice = Some(name.to_owned());
    }

    /// All that bears on how an entry is scored, apart from the boards and its language.
    pub(crate) fn conditions(&self) -> impl Serialize {
        (self.rules, self.limits, self.cores, self.speed.clock, self.mcu.name(), self.cycle_budget)
    }

    /// The contest's part of a record, with no entries yet.
    pub(crate) fn terms(&self) -> Contest {
        Contest {
            scoring: self.scoring,
            tiebreak: self.tiebreak,
            avr_false_checks: self.avr_false_checks,
            rank_by: self.rank_by,
            margin_percent: self.speed.margin_percent,
            secret: self.secret,
            limits: Some(self.limits),
            ..Contest::new(&self.title)
        }
    }
}

type Number<T> = Option<Spanned<T>>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    #[serde(rename = "format")]
    _format: u32,
    title: Option<String>,
    seed: Option<u64>,
    dataset: Option<PathBuf>,
    recipe: Recipe,
    #[serde(deserialize_with = "presets::rules")]
    rules: Rules,
    #[serde(deserialize_with = "presets::scoring")]
    scoring: Scoring,
    tiebreak: Named<Tiebreak>,
    rank_by: RankBy,
    offer: Option<Spanned<Vec<String>>>,
    secret: Option<bool>,
    pace_setters: Vec<Spanned<String>>,
    limits: LimitsTable,
    speed: SpeedTable,
    avr: AvrTable,
    languages: BTreeMap<String, Language>,
    deadline: Option<Spanned<toml::Value>>,
    late: LateTable,
    extensions: BTreeMap<String, Spanned<toml::Value>>,
    disqualified: BTreeMap<String, Spanned<String>>,
    grading: Option<GradingTable>,
    adjustments: BTreeMap<String, AdjustmentTable>,
    serve: ServeTable,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct ServeTable {
    opens: Option<Spanned<toml::Value>>,
    freeze: Option<Spanned<toml::Value>>,
    per_hour: Number<usize>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct LimitsTable {
    wall_seconds: Number<f64>,
    cpu_seconds: Number<f64>,
    memory_mb: Number<u64>,
    output_mb: Number<u64>,
    processes: Number<u64>,
    cores: Option<Spanned<toml::Value>>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct SpeedTable {
    clock: Option<Named<Clock>>,
    margin_percent: Number<f64>,
    budget_seconds: Number<f64>,
    dataset: Option<PathBuf>,
    count: Number<u64>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct AvrTable {
    #[serde(default)]
    mcu: Named<Chip>,
    cycle_budget: Number<u64>,
}

impl File {
    /// Fills in the absent keys whose default was different in format 1.
    fn migrate_from_1(&mut self) {
        self.recipe.generator.get_or_insert(1);
        self.speed.clock.get_or_insert(Named(Clock::Process));
        self.limits.cores.get_or_insert(Spanned::new(0..0, ALL_CORES.into()));
    }

    fn check(mut self, config: &Config, folder: &Path, format: Format) -> Result<Settings> {
        const A_DAY: f64 = 86_400.0;
        if format == Format::V1 {
            self.migrate_from_1();
        }
        let Self { limits, speed, .. } = self;
        let usual = DEFAULT_LIMITS;
        let cores = limits.cores.map_or(Ok(Some(1)), |written| cores(config, &written))?;
        let limits = Limits {
            wall_seconds: within(config, limits.wall_seconds, 0.01..=A_DAY)?.unwrap_or(usual.wall_seconds),
            cpu_seconds: within(config, limits.cpu_seconds, 0.01..=A_DAY)?.unwrap_or(usual.cpu_seconds),
            memory_mb: within(config, limits.memory_mb, 16..=1 << 24)?.unwrap_or(usual.memory_mb),
            output_mb: within(config, limits.output_mb, 1..=1 << 16)?.unwrap_or(usual.output_mb),
            processes: within(config, limits.processes, 1..=1 << 16)?.unwrap_or(usual.processes),
        };
        let speed = Speed {
            clock: speed.clock.map_or(Clock::Function, |clock| clock.0),
            margin_percent: within(config, speed.margin_percent, 0.0..=1000.0)?.unwrap_or(2.0),
            budget_seconds: within(config, speed.budget_seconds, 0.0..=A_DAY)?,
            dataset: speed.dataset.map(|path| folder.join(path)),
            count: within(config, speed.count, 1..=100_000_000)?,
        };
        let mut pace_setters = Vec::new();
        for name in self.pace_setters {
            boardjudge_solvers::by_name(name.get_ref()).map_err(|error| config.error_at(name.span(), error))?;
            pace_setters.push(name.into_inner());
        }
        // A later generator needs a later format, or a contest's boards would change with the release.
        self.recipe.generator.get_or_insert(2);
        let mut languages = Languages::with(self.languages);
        if let Some(offer) = self.offer {
            languages = languages.offering(offer.get_ref()).map_err(|error| config.error_at(offer.span(), error))?;
        }
        self.recipe.file = self.recipe.file.map(|path| folder.join(path));
        let Self { deadline, late, extensions, disqualified, grading, adjustments, .. } = self;
        let states_grading = grading.is_some() || !adjustments.is_empty() || self.rank_by == RankBy::Grade;
        let course = terms::Written { format, deadline, late, extensions, disqualified, grading, adjustments }
            .check(config, &languages)?;
        let serve = Serve {
            opens: self.serve.opens.map(|time| terms::moment(config, &time)).transpose()?,
            freeze: self.serve.freeze.map(|time| terms::moment(config, &time)).transpose()?,
            per_hour: within(config, self.serve.per_hour, 1..=100_000)?.unwrap_or(30),
        };
        Ok(Settings {
            folder: folder.to_owned(),
            title: self.title.unwrap_or_else(|| "Validate Chess Positions".to_owned()),
            seed: self.seed,
            dataset: self.dataset.map(|path| folder.join(path)),
            recipe: self.recipe,
            rules: self.rules,
            scoring: self.scoring,
            tiebreak: self.tiebreak.0,
            avr_false_checks: format != Format::V1,
            rank_by: self.rank_by,
            secret: self.secret.unwrap_or(true),
            pace_setters,
            limits,
            cores,
            speed,
            mcu: self.avr.mcu.0,
            cycle_budget: within(config, self.avr.cycle_budget, 1..=1_000_000_000)?.unwrap_or(2_000_000),
            languages,
            course,
            serve,
            states_grading,
            practice: None,
        })
    }
}

/// A number of cores, or `None` for all of them.
fn cores(config: &Config, written: &Spanned<toml::Value>) -> Result<Option<usize>> {
    match written.get_ref() {
        toml::Value::Integer(count @ 1..=1024) => Ok(Some(*count as usize)),
        toml::Value::String(word) if word.eq_ignore_ascii_case(ALL_CORES) => Ok(None),
        _ => Err(config.error_at(written.span(), format!("this must be from 1 to 1024, or {ALL_CORES:?}"))),
    }
}

fn within<T: PartialOrd + std::fmt::Display>(
    config: &Config,
    number: Number<T>,
    range: RangeInclusive<T>,
) -> Result<Option<T>> {
    match number {
        Some(number) if !range.contains(number.get_ref()) => {
            Err(config.error_at(number.span(), format!("this must be from {} to {}", range.start(), range.end())))
        }
        number => Ok(number.map(Spanned::into_inner)),
    }
}
