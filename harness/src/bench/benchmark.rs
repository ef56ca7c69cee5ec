//! A suite with its defaults filled in and its names checked, and the run that it makes.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use boardjudge_reports::record::{Bench, Case, Command, Control, Record, Series};
use boardjudge_solvers::{Rules, Solver};
use itertools::Itertools;

use super::cases::{Kind, Size};
use super::counting::Counting;
use super::entries::{Entries, Request};
use super::suite::Suite;
use crate::input::{self, Boards, DatasetOptions};
use crate::options::{BuildFlags, Count, SandboxOption};
use boardjudge_base::provenance;
use boardjudge_measure::targets::solver::SolverTarget;
use boardjudge_measure::targets::{codec, control};
use boardjudge_measure::{self as measure, Budget, Feed, Monotonic, Pool, Targets};

const DEFAULT_BASELINE: &str = "cozy-chess";
const DEFAULT_TIME: Duration = Duration::from_secs(4);

pub(crate) struct Benchmark {
    boards: Boards,
    rules: Rules,
    seed: u64,
    solvers: Vec<Box<dyn Solver>>,
    entries: Option<Entries>,
    baseline: String,
    breakdown: Breakdown,
    budget: Budget,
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
        let (rules, seed) = (suite.rules.unwrap_or_default(), suite.seed.unwrap_or(input::DEFAULT_SEED));
        let solvers = solvers(&suite.solvers)?;
        ensure!(suite.has_entries() || build.is_empty(), "--cc, --cflags and --include need an entry; name one");
        source.dataset = source.dataset.or(suite.dataset.clone());
        let named = source.load(rules)?;
        let count =
            named.as_ref().map(|boards| boards.info.boards).or(suite.recipe.as_ref().map(|recipe| recipe.count));
        let request = Request { paths: &suite.entries, variants: &build.variants()?, sandbox, rules, boards: count };
        let entries = suite.has_entries().then(|| Entries::build(request)).transpose()?;
        let mut names: Vec<&str> = solvers.iter().map(|solver| solver.name()).collect();
        names.extend(entries.iter().flat_map(|entries| &entries.rows).map(|row| row.name.as_str()));
        let baseline = baseline(suite.baseline.as_deref(), &names)?;
        let breakdown = Breakdown::of(&suite);
        let budget = match suite.rounds {
            Some(Count(rounds)) => Budget::rounds(rounds),
            None => Budget::time(suite.seconds.map_or(DEFAULT_TIME, |seconds| seconds.0)),
        };
        let boards = match named {
            Some(boards) => boards,
            None => {
                let recipe = suite.recipe.or_else(|| entries.as_ref().map(Entries::recipe));
                Boards::generate(&recipe.unwrap_or_default(), seed, rules)?
            }
        };
        Ok(Self { boards, rules, seed, solvers, entries, baseline, breakdown, budget })
    }

    pub(crate) fn measure(self, counting: Option<Counting>) -> Result<Record> {
        let mut record = provenance::new_run(Command::Bench, self.boards.info.clone(), self.rules);
        let pool = Pool::new(&self.boards.dataset, self.rules);
        let (controls, mut series) = self.time_in_process(&pool)?;
        let solvers = self.solvers.iter().map(|solver| solver.name()).collect_vec();
        if let Some(entries) = &self.entries {
            record.tools.extend(entries.tools());
            series.extend(entries.bench(&solvers, &pool, self.budget, self.seed)?);
        }
        let (order_seed, baseline, debug_build) = (self.seed, self.baseline, cfg!(debug_assertions));
        record.bench = Some(Bench { order_seed, baseline, debug_build, pairing: None, controls, series });
        counting.map(|counting| counting.add_to(&mut record, self.entries.as_ref(), &solvers, &pool)).transpose()?;
        Ok(record)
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
