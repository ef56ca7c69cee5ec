//! Gives the one program of a run another name, so that it pairs with another version of itself.

use itertools::Itertools;

use super::Record;

impl Record {
    /// The name of the one program that it measured, if it measured only one.
    pub fn only_name(&self) -> Option<&str> {
        let timed = self.bench.iter().flat_map(|bench| &bench.series).map(|series| series.name.as_str());
        let simulated = self.avr.iter().flat_map(|avr| &avr.measured).map(|one| one.firmware.as_str());
        timed.chain(simulated).all_equal_value().ok().filter(|_| self.contest.is_none())
    }

    /// A copy in which that program has this name.
    pub fn renamed(&self, name: &str) -> Option<Self> {
        self.only_name()?;
        let mut copy = self.clone();
        let timed = copy.bench.iter_mut().flat_map(|bench| &mut bench.series).map(|series| &mut series.name);
        let simulated = copy.avr.iter_mut().flat_map(|avr| &mut avr.measured).map(|one| &mut one.firmware);
        let counted = copy.instructions.iter_mut().map(|count| &mut count.name);
        let profiled = copy.profiles.iter_mut().map(|profile| &mut profile.name);
        timed.chain(simulated).chain(counted).chain(profiled).for_each(|old| name.clone_into(old));
        Some(copy)
    }
}
