//! A suite with its defaults filled in and its names checked, and the run that it makes.

use std::time::Duration;

use anyhow::{Result, bail};
use boardjudge_reports::bench::{Bench, Case, Control, Series};
use boardjudge_reports::record::Run;
use boardjudge_solvers::{Rules, Solver};

use super::cases::{Kind, Size, Stage};
use super::clock::Monotonic;
use super::entries::Entries;
use super::feed::Pool;
use super::rounds::{self, Budget, Job, Seconds};
use super::solving::{Runner, Solving};
use super::suite::{Count, Suite};
use super::{control, packing};
use crate::input::{self, Boards, DatasetOptions};
use crate::options::SandboxOption;
use crate::provenance;

const DEFAULT_BASELINE: &str = "cozy-chess";
const DEFAULT_SECONDS: Seconds = Seconds(Duration::from_secs(4));
/// With fewer, a median has no 95% interval.
const FEWEST_ROUNDS: usize = 6;

pub(crate) struct Plan {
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
    kinds: Vec<Kind>,
    sizes: Vec<Size>,
    /// Each is above 1.
    threads: Vec<usize>,
    p24: bool,
}

impl Plan {
    /// Finds every mistake that can be found without measuring.
    pub(crate) fn new(suite: Suite, mut source: DatasetOptions, sandbox: SandboxOption) -> Result<Self> {
        let (rules, seed) = (suite.rules.unwrap_or_default(), suite.seed.unwrap_or(input::DEFAULT_SEED));
        let solvers = solvers(&suite.solvers)?;
        let entries = (!suite.entries.is_empty()).then(|| Entries::open(&suite.entries, sandbox)).transpose()?;
        let mut names: Vec<&str> = solvers.iter().map(|solver| solver.name()).collect();
        names.extend(entries.iter().flat_map(Entries::names));
        let baseline = baseline(suite.baseline.as_deref(), &names)?;
        let breakdown = Breakdown::of(&suite);
        let budget = match suite.rounds {
            Some(Count(rounds)) => Budget::rounds(rounds),
            None => Budget::time(suite.seconds.unwrap_or(DEFAULT_SECONDS), FEWEST_ROUNDS),
        };
        source.dataset = source.dataset.or(suite.dataset);
        let boards = match source.load(rules)? {
            Some(boards) => boards,
            None => Boards::generate(&suite.recipe.unwrap_or_default(), seed, rules)?,
        };
        Ok(Self { boards, rules, seed, solvers, entries, baseline, breakdown, budget })
    }

    pub(crate) fn measure(&self) -> Result<Run> {
        let mut run = provenance::new_run("bench", self.boards.info.clone(), self.rules);
        let pool = Pool::new(&self.boards.dataset, self.rules);
        let (controls, mut series) = self.time_in_process(&pool)?;
        if let Some(entries) = &self.entries {
            series.extend(entries.race(&self.boards.dataset, &pool, self.budget, self.seed, &mut run)?);
        }
        run.bench = Some(Bench {
            order_seed: self.seed,
            baseline: self.baseline.clone(),
            debug_build: cfg!(debug_assertions),
            pairing: None,
            controls,
            series,
        });
        Ok(run)
    }

    fn time_in_process(&self, whole: &Pool) -> Result<(Vec<Control>, Vec<Series>)> {
        let Self { rules, seed, ref breakdown, .. } = *self;
        let datasets = breakdown.kinds.iter().map(|kind| kind.generate(seed, rules)).collect::<Result<Vec<_>>>()?;
        let pools: Vec<Pool> = datasets.iter().map(|dataset| Pool::new(dataset, rules)).collect();
        let mut stages = vec![Stage::of_all(Case::WHOLE, whole, seed)];
        stages.extend(breakdown.kinds.iter().zip(&pools).map(|(kind, pool)| Stage::of_all(kind.name(), pool, seed)));
        stages.extend(breakdown.sizes.iter().map(|&size| Stage::of_size(size, whole, seed)));
        let crews = breakdown.threads.iter().map(|&count| rayon::ThreadPoolBuilder::new().num_threads(count).build());
        let crews = crews.collect::<Result<Vec<_>, _>>()?;

        let mut solving = Vec::new();
        for stage in &stages {
            let crews = crews.iter().filter(|_| stage.case.name == Case::OUT_OF_CACHE);
            for crew in [None].into_iter().chain(crews.map(Some)) {
                let runners = self.solvers.iter().map(|solver| Runner::Solver(&**solver)).chain([Runner::Floor]);
                solving.extend(runners.map(|runner| Solving::new(runner, rules, stage, crew)));
            }
        }
        let mut packing = if breakdown.p24 { packing::jobs(whole, seed)?.into() } else { Vec::new() };
        let mut controls = control::all();

        let mut jobs: Vec<&mut dyn Job> = solving.iter_mut().map(|job| job as _).collect();
        jobs.extend(packing.iter_mut().map(|job| job as &mut dyn Job));
        jobs.extend(controls.iter_mut().map(|job| job as &mut dyn Job));
        let mut timings = rounds::measure(&mut jobs, self.budget, seed, &Monotonic::new()).into_iter();

        let mut series: Vec<_> = solving.iter().zip(&mut timings).map(|(job, timing)| job.series(timing)).collect();
        series.extend(packing.iter().zip(&mut timings).map(|(job, timing)| job.series(timing)));
        Ok((controls.iter().zip(timings).map(|(job, timing)| job.control(timing)).collect(), series))
    }
}

impl Breakdown {
    fn of(suite: &Suite) -> Self {
        let (mut kinds, mut sizes) = (suite.kinds.clone(), suite.sizes.clone());
        let mut threads: Vec<usize> = suite.threads.iter().map(|count| count.0).collect();
        let none_named = kinds.is_empty() && sizes.is_empty() && threads.is_empty() && suite.entries.is_empty();
        if none_named && !suite.p24 && !suite.quick {
            let cores = provenance::cores();
            kinds = Kind::ALL.into();
            sizes = vec![Size::InCache, Size::OutOfCache];
            threads = (1..=cores).filter(|&count| count.is_power_of_two() || count == cores).collect();
        }
        threads.retain(|&count| count > 1);
        if !threads.is_empty() {
            sizes.push(Size::OutOfCache);
        }
        Self { kinds: in_order(kinds), sizes: in_order(sizes), threads: in_order(threads), p24: suite.p24 }
    }
}

fn in_order<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort_unstable();
    items.dedup();
    items
}

fn solvers(names: &[String]) -> Result<Vec<Box<dyn Solver>>> {
    if names.is_empty() {
        return Ok(boardjudge_solvers::available());
    }
    let mut solvers: Vec<Box<dyn Solver>> = Vec::new();
    for name in names {
        let solver = boardjudge_solvers::by_name(name)?;
        if solvers.iter().all(|other| other.name() != solver.name()) {
            solvers.push(solver);
        }
    }
    Ok(solvers)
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
