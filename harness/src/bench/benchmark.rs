//! A suite with its defaults filled in and its names checked, and the run that it makes.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use boardjudge_reports::analysis::Standard;
use boardjudge_reports::record::{Bench, Case, Clock, Command, Control, Record, Series};
use boardjudge_solvers::{Rules, Solver};
use itertools::Itertools;

use super::cases::{Kind, Size};
use super::counting::Counting;
use super::entries::Environment;
use super::lineup::{Contender, Lineup};
use super::suite::Suite;
use crate::check::Settings;
use crate::gate::{self, Source, Trial};
use crate::input::{self, Boards, DatasetOptions};
use crate::options::{BuildFlags, Count, SandboxOption};
use boardjudge_base::provenance;
use boardjudge_measure::instructions::Valgrind;
use boardjudge_measure::targets::solver::SolverTarget;
use boardjudge_measure::targets::{codec, control};
use boardjudge_measure::{self as measure, Budget, Feed, Monotonic, Pool, Seconds, Targets, code};
use boardjudge_store::output::RunFolder;

const DEFAULT_BASELINE: &str = "cozy-chess";
const DEFAULT_TIME: Duration = Duration::from_secs(4);
/// The solver beside whole programs.
const PACE_SETTER: &str = "simd";
/// The processor time in which a function that has made a mistake is checked on the rest of the boards.
const CHECKING_TIME: Duration = Duration::from_secs(10);

pub(crate) struct Benchmark {
    boards: Boards,
    rules: Rules,
    seed: u64,
    solvers: Vec<Box<dyn Solver>>,
    lineup: Option<Lineup>,
    baseline: String,
    breakdown: Breakdown,
    budget: Budget,
    /// The range, if the lineup is one entry in each of its commits.
    commits: Option<String>,
    seconds: Option<Seconds>,
}

/// What is timed beside the whole dataset on one thread.
struct Breakdown {
    kinds: BTreeSet<Kind>,
    sizes: BTreeSet<Size>,
    /// Each is above 1.
    threads: BTreeSet<usize>,
    p24: bool,
}

impl Benchmark {
    /// Finds every mistake that can be found without measuring.
    pub(crate) fn new(
        suite: Suite,
        mut source: DatasetOptions,
        build: &BuildFlags,
        sandbox: SandboxOption,
    ) -> Result<Self> {
        let kit = suite.kit.as_deref().map(Settings::of_kit).transpose()?;
        let rules = kit.as_ref().map_or(suite.rules.unwrap_or_default(), |kit| kit.conditions.rules);
        let seed = suite.seed.unwrap_or(input::DEFAULT_SEED);
        let solvers = solvers(&suite.solvers)?;
        ensure!(suite.has_entries() || build.is_empty(), "--cc, --cflags and --include need an entry; name one");
        source.dataset = source.dataset.or(suite.dataset.clone());
        let named = source.load(rules)?;
        let count =
            named.as_ref().map(|boards| boards.info.boards).or(suite.recipe.as_ref().map(|recipe| recipe.count));
        let environment = match kit {
            Some(Settings { conditions, languages, .. }) => Environment { conditions, languages },
            None => Environment::usual(rules, count),
        };
        let lineup = lineup(&suite, environment, build, sandbox)?;
        let mut names: Vec<&str> = solvers.iter().map(|solver| solver.name()).collect();
        names.extend(lineup.iter().flat_map(|lineup| &lineup.contenders).map(|entry| entry.name.as_str()));
        let baseline = baseline(suite.baseline.as_deref(), &names)?;
        let breakdown = Breakdown::of(&suite);
        let budget = match suite.rounds {
            Some(Count(rounds)) => Budget::rounds(rounds),
            None => Budget::time(suite.seconds.map_or(DEFAULT_TIME, |seconds| seconds.0)),
        };
        let boards = match named {
            Some(boards) => boards,
            None => {
                let recipe = suite.recipe.or_else(|| lineup.as_ref().map(Lineup::recipe));
                Boards::generate(&recipe.unwrap_or_default(), seed, rules)?
            }
        };
        let Suite { commits, seconds, .. } = suite;
        Ok(Self { boards, rules, seed, solvers, lineup, baseline, breakdown, budget, commits, seconds })
    }

    /// Writes the entries' programs to a folder.
    pub(crate) fn keep(&self, folder: &RunFolder) -> Result<()> {
        self.lineup.iter().try_for_each(|lineup| super::keep::keep(lineup, &self.boards.dataset, folder))
    }

    pub(crate) fn measure(mut self, counting: Option<Counting>) -> Result<Record> {
        let mut record = provenance::new_run(Command::Bench, self.boards.info.clone(), self.rules);
        let mut lineup = self.lineup.take();
        let pool = Pool::new(&self.boards.dataset, self.rules);
        if let Some((range, lineup)) = self.commits.as_ref().zip(lineup.as_ref()) {
            let valgrind = counting.map_or_else(|| Valgrind::find_if(false), |counting| Ok(Some(counting.valgrind)))?;
            let standard = &Standard::default();
            let trial =
                Trial { pool: &pool, standard, seconds: self.seconds, seed: self.seed, valgrind, blank: record };
            return gate::commits::measure(&trial, lineup, range);
        }

        let own_code = code::of_file(&std::env::current_exe()?)?;
        let (controls, mut series) = self.time_in_process(&pool)?;
        series.iter_mut().for_each(|series| series.code_sha256 = Some(own_code.clone()));
        let solvers = self.solvers.iter().map(|solver| solver.name()).collect_vec();
        let entries = lineup.as_ref().map_or(0, |lineup| lineup.contenders.len());
        if let Some(lineup) = &mut lineup {
            add_pace_setters(lineup, &solvers, &own_code)?;
            record.tools.extend(lineup.tools());
            series.extend(self.time_in_sandbox(lineup, &pool)?);
        }
        let baseline = self.baseline.clone();
        let debug_build = cfg!(debug_assertions);
        record.bench =
            Some(Bench { order_seed: self.seed, baseline, debug_build, controls, series, ..Bench::default() });
        if let Some(counting) = counting {
            let entries = lineup.as_ref().map(|lineup| (&lineup.runner, &lineup.contenders[..entries]));
            counting.add_to(&mut record, entries, &solvers, &pool)?;
        }
        Ok(record)
    }

    fn time_in_sandbox(&self, lineup: &Lineup, pool: &Pool) -> Result<Vec<Series>> {
        let mut series = lineup.time(pool, self.seed, true, |mut targets| {
            measure::measure(&mut targets, self.budget, None, self.seed, &Monotonic::new())?;
            let mut series = Vec::new();
            for (contender, target) in lineup.contenders.iter().zip(&mut targets) {
                let samples = &mut target.series()[0];
                // A later run is compared with this one by the lines that are wrong, so it needs them all.
                if let Some(function) = contender.function().filter(|_| samples.has_wrong_answers()) {
                    measure::check_answers(&lineup.runner, pool, vec![(function, &mut *samples)], CHECKING_TIME)?;
                }
                series.push(contender.series(samples));
            }
            // A program may insist on a full file. That costs it its start-up figure, and nothing more.
            let start_ups = targets[lineup.contenders.len()..].iter_mut().map(|target| target.series()[0].record());
            series.extend(start_ups.filter(Series::is_sound));
            Ok(series)
        })?;
        series.sort_by_key(|series| series.clock() != Clock::Function);
        Ok(series)
    }

    fn time_in_process(&self, whole: &Pool) -> Result<(Vec<Control>, Vec<Series>)> {
        let Self { rules, seed, ref breakdown, .. } = *self;
        let datasets = breakdown.kinds.iter().map(|kind| kind.generate(seed, rules)).collect::<Result<Vec<_>>>()?;
        let pools: Vec<Pool> = datasets.iter().map(|dataset| Pool::new(dataset, rules)).collect();
        let named =
            [(Case::WHOLE, whole)].into_iter().chain(breakdown.kinds.iter().map(|kind| kind.name()).zip(&pools));
        let feeds = named.map(|(name, pool)| Feed::shuffled(name, pool, pool.lines.len(), seed));
        let feeds: Vec<_> =
            feeds.chain(breakdown.sizes.iter().map(|size| size.feed(whole, seed))).map(RefCell::new).collect();
        let threads = breakdown.threads.iter().map(|&count| rayon::ThreadPoolBuilder::new().num_threads(count).build());
        let threads = threads.collect::<Result<Vec<_>, _>>()?;

        let mut targets: Targets = Vec::new();
        for feed in &feeds {
            for threads in [None].into_iter().chain(threads.iter().filter(|_| feed.borrow().is_streamed()).map(Some)) {
                let solvers = self.solvers.iter().map(|solver| Some(&**solver)).chain([None]);
                targets.extend(solvers.map(|solver| Box::new(SolverTarget::new(solver, rules, feed, threads)) as _));
            }
        }
        if breakdown.p24 {
            targets.extend(codec::both(whole, seed)?);
        }
        let first_control = targets.len();
        targets.extend(control::all(&whole.whole()));
        measure::measure(&mut targets, self.budget, None, seed, &Monotonic::new())?;

        let controls = targets.drain(first_control..).map(|mut target| control::record(&target.series()[0])).collect();
        Ok((controls, targets.iter_mut().map(|target| target.series()[0].record()).collect()))
    }
}

impl Breakdown {
    fn of(suite: &Suite) -> Self {
        let (mut kinds, mut sizes) =
            (BTreeSet::from_iter(suite.kinds.clone()), BTreeSet::from_iter(suite.sizes.clone()));
        let mut threads: BTreeSet<usize> = suite.threads.iter().map(|count| count.0).collect();
        let none_named = kinds.is_empty() && sizes.is_empty() && threads.is_empty() && suite.entries.is_empty();
        if none_named && !suite.p24 && !suite.quick {
            let cores = provenance::cores();
            kinds = Kind::ALL.into();
            sizes = [Size::InCache, Size::OutOfCache].into();
            threads = (1..=cores).filter(|&count| count.is_power_of_two() || count == cores).collect();
        }
        threads.retain(|&count| count > 1);
        if !threads.is_empty() {
            sizes.insert(Size::OutOfCache);
        }
        Self { kinds, sizes, threads, p24: suite.p24 }
    }
}

/// The entries, built, if there are any.
fn lineup(
    suite: &Suite,
    environment: Environment,
    build: &BuildFlags,
    sandbox: SandboxOption,
) -> Result<Option<Lineup>> {
    if let Some(range) = &suite.commits {
        suite.ensure_suits_commits()?;
        let mut lineup = environment.lineup(sandbox.open()?)?;
        gate::commits::build(&mut lineup, &suite.entries[0], range, &build.options()?)?;
        return Ok(Some(lineup));
    }
    if !suite.has_entries() {
        return Ok(None);
    }
    let sources: Vec<Source> = suite.entries.iter().map(|path| Source::open(path)).try_collect()?;
    let mut lineup = environment.lineup(sandbox.open()?)?;
    lineup.add_entries(&sources, &build.variants()?)?;
    Ok(Some(lineup))
}

/// Adds built-in solvers that take the entries' route: these for functions, and one for whole programs.
fn add_pace_setters(lineup: &mut Lineup, solvers: &[&str], own_code: &str) -> Result<()> {
    let mut rows = Vec::new();
    if lineup.contenders.iter().any(|entry| entry.function().is_some()) {
        rows.extend(solvers.iter().map(|&solver| (solver.to_owned(), solver, Clock::Function)));
    }
    if !lineup.are_functions() {
        rows.push((format!("built-in {PACE_SETTER}"), PACE_SETTER, Clock::Process));
    }
    for (name, solver, clock) in rows {
        lineup.contenders.push(Contender::solver(&name, lineup.runner.pace_setter(solver, clock)?, own_code));
    }
    Ok(())
}

fn solvers(names: &[String]) -> Result<Vec<Box<dyn Solver>>> {
    let solvers: Vec<_> = names.iter().map(|name| boardjudge_solvers::by_name(name)).try_collect()?;
    let named = solvers.into_iter().unique_by(|solver| solver.name().to_owned());
    Ok(if names.is_empty() { boardjudge_solvers::available() } else { named.collect() })
}

fn baseline(asked: Option<&str>, names: &[&str]) -> Result<String> {
    match asked {
        Some(name) if !names.contains(&name) => {
            bail!("the baseline {name:?} is not being timed; add it with --solver, or choose from {}", names.join(", "))
        }
        Some(name) => Ok(name.to_owned()),
        None => Ok(if names.contains(&DEFAULT_BASELINE) { DEFAULT_BASELINE } else { names[0] }.to_owned()),
    }
}
