//! Reads callgrind's output, as it is written with positions by instruction and with nothing compressed.

use std::ops::AddAssign;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Events {
    pub(super) instructions: u64,
    /// Of conditional and of indirect branches.
    pub(super) branch_misses: u64,
    /// Of the first-level caches for code and for data.
    pub(super) cache_misses: u64,
    pub(super) last_level_misses: u64,
}

impl AddAssign for Events {
    fn add_assign(&mut self, other: Self) {
        self.instructions = self.instructions.saturating_add(other.instructions);
        self.branch_misses = self.branch_misses.saturating_add(other.branch_misses);
        self.cache_misses = self.cache_misses.saturating_add(other.cache_misses);
        self.last_level_misses = self.last_level_misses.saturating_add(other.last_level_misses);
    }
}

/// The cost of one instruction, or of the calls that it made.
pub(super) struct Sample {
    /// The executable or library.
    pub(super) object: Arc<str>,
    pub(super) function: Arc<str>,
    /// In that object's file.
    pub(super) address: u64,
    /// The function that was called, if these events are that function's and all that it called.
    pub(super) callee: Option<Arc<str>>,
    pub(super) events: Events,
}

/// What one thread did since the dump before.
#[derive(Default)]
pub(super) struct Dump {
    pub(super) process: u64,
    pub(super) thread: u64,
    pub(super) part: u64,
    pub(super) total: Events,
    pub(super) samples: Vec<Sample>,
}

impl Dump {
    /// `None` for any other kind of file.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let (mut dump, mut names) = (Self::default(), Vec::new());
        let [mut object, mut function, mut called]: [Arc<str>; 3] = ["", "", ""].map(Arc::from);
        let mut is_call = false;
        for line in text.strip_prefix("# callgrind format\n")?.lines() {
            if let Some(costs) = line.strip_prefix("0x") {
                let (address, costs) = costs.split_once(' ').unwrap_or((costs, ""));
                dump.samples.push(Sample {
                    object: object.clone(),
                    function: function.clone(),
                    address: u64::from_str_radix(address, 16).ok()?,
                    callee: std::mem::take(&mut is_call).then(|| called.clone()),
                    events: events(&names, costs)?,
                });
                continue;
            }
            match line.split_once(['=', ':']).map(|(key, value)| (key, value.trim())) {
                Some(("ob", name)) => object = name.into(),
                Some(("fn", name)) => function = without_depth(name).into(),
                Some(("cfn", name)) => called = without_depth(name).into(),
                Some(("calls", _)) => is_call = true,
                Some(("events", list)) => names = list.split(' ').collect(),
                Some(("totals", costs)) => dump.total = events(&names, costs)?,
                Some(("pid", number)) => dump.process = number.parse().ok()?,
                Some(("thread", number)) => dump.thread = number.parse().ok()?,
                Some(("part", number)) => dump.part = number.parse().ok()?,
                _ => {}
            }
        }
        Some(dump)
    }
}

/// Zeros at the end of a line are left out.
fn events(names: &[&str], costs: &str) -> Option<Events> {
    let mut events = Events::default();
    for (&name, cost) in names.iter().zip(costs.split_whitespace()) {
        let sum = match name {
            "Ir" => &mut events.instructions,
            "Bcm" | "Bim" => &mut events.branch_misses,
            "I1mr" | "D1mr" | "D1mw" => &mut events.cache_misses,
            "ILmr" | "DLmr" | "DLmw" => &mut events.last_level_misses,
            _ => continue,
        };
        *sum = sum.checked_add(cost.parse().ok()?)?;
    }
    Some(events)
}

/// A function that has called itself is written `name'2`.
fn without_depth(name: &str) -> &str {
    name.strip_suffix("'2").unwrap_or(name)
}
