//! Examines a king on one particular square, looking only where the alarms and the counts leave room for a checker.

use std::collections::BTreeMap;

use super::alarms;
use super::board::{KNIGHT, Kind, LINES, Square, Step};
use super::graph::{Graph, NodeId, Test, code};
use super::king::King;
use super::odds::Odds;
use super::registers::{Army, BYTE, Bit, EMPTY, Register};

/// Roughly how often the enemy still has a piece of some kind, when the king is somewhere that alarms do not cover.
const STILL_HAS_ONE: f64 = 0.55;

/// Squares in a row from the king, of which the first that is occupied may hold a checker of this kind.
struct Probe {
    kind: Kind,
    squares: Vec<Square>,
    alarm: Option<Bit>,
}

/// The probes that are needed only when one alarm is raised.
struct GuardedProbes {
    bit: Bit,
    chance: f64,
    probes: Vec<Probe>,
}

/// `chances` says how often each alarm is raised.
pub(super) fn examine(
    graph: &mut Graph,
    odds: &Odds,
    chances: &BTreeMap<Bit, f64>,
    king: King,
    square: Square,
) -> NodeId {
    let (by_register, unwatched) = assign(probes(king, square), chances);
    let mut builder = Builder { graph, odds, king };
    let guarded =
        by_register.iter().fold(king.safe, |next, (register, group)| builder.test_alarms(*register, group, next));
    // These come first because they read counts that share registers with alarms, and `test_alarms` masks those away.
    builder.unwatched(square, &unwatched, guarded)
}

/// Looks for a checking pawn, and for nothing else.
pub(super) fn pawns(graph: &mut Graph, odds: &Odds, king: King, square: Square, next: NodeId) -> NodeId {
    Builder { graph, odds, king }.look(probes(king, square).iter().filter(|probe| probe.kind == Kind::Pawn), next)
}

/// Groups the probes by their alarms. Returns the sets, likeliest first, and the probes left over.
fn assign(probes: Vec<Probe>, chances: &BTreeMap<Bit, f64>) -> (BTreeMap<Register, Vec<GuardedProbes>>, Vec<Probe>) {
    let mut sets: Vec<_> =
        chances.iter().map(|(&bit, &chance)| GuardedProbes { bit, chance, probes: Vec::new() }).collect();
    sets.sort_by(|a, b| b.chance.total_cmp(&a.chance));
    let mut unwatched = Vec::new();
    for probe in probes {
        match sets.iter_mut().find(|set| Some(set.bit) == probe.alarm) {
            Some(set) => set.probes.push(probe),
            None => unwatched.push(probe),
        }
    }
    let mut by_register: BTreeMap<Register, Vec<GuardedProbes>> = BTreeMap::new();
    for set in sets.into_iter().filter(|set| !set.probes.is_empty()) {
        by_register.entry(set.bit.0).or_default().push(set);
    }
    (by_register, unwatched)
}

fn probes(king: King, square: Square) -> Vec<Probe> {
    let probe = |kind, step: Step, squares: Vec<Square>| {
        Some(Probe { kind, alarm: alarms::of((king.side.enemy(), kind), *squares.first()?, step), squares })
    };
    let slides = LINES.into_iter().flat_map(|(kind, (files, rows))| [(kind, (files, rows)), (kind, (-files, -rows))]);
    let rays = slides.filter_map(|(kind, step)| probe(kind, step, square.ray(step)));
    let knights = KNIGHT.map(|step| (Kind::Knight, step));
    let pawns = king.side.pawn_captures().map(|step| (Kind::Pawn, step));
    let leap = |(kind, step)| probe(kind, step, square.step(step).into_iter().collect());
    rays.chain(knights.into_iter().chain(pawns).filter_map(leap)).collect()
}

struct Builder<'a> {
    graph: &'a mut Graph,
    odds: &'a Odds,
    king: King,
}

impl Builder<'_> {
    /// Follows up the alarms of one register, after one test of whether any is raised.
    fn test_alarms(&mut self, register: Register, group: &[GuardedProbes], next: NodeId) -> NodeId {
        let mut all_clear = 1.0;
        // `rest` tests each remaining alarm; `certain` knows that one of them is raised, and need not test the last.
        let (mut rest, mut certain) = (next, None);
        for set in group.iter().rev() {
            all_clear *= 1.0 - set.chance;
            let look = self.look(set.probes.iter(), rest);
            let mut test = |chance, clear| self.graph.branch(code![], Test::Set(set.bit), chance, look, clear);
            rest = test(set.chance, rest);
            certain = Some(certain.map_or(look, |clear| test(set.chance / (1.0 - all_clear), clear)));
        }
        match certain {
            Some(certain) if group.len() > 1 => {
                let mask: u8 = group.iter().map(|set| set.bit.mask()).sum();
                self.graph.branch(code!["andi {register}, {mask}"], Test::EQUAL, all_clear, next, certain)
            }
            _ => rest,
        }
    }

    /// Makes the probes that no alarm covers, unless the enemy has no such piece at all.
    fn unwatched(&mut self, square: Square, probes: &[Probe], mut next: NodeId) -> NodeId {
        let enemy = Army::of(self.king.side.enemy());
        for kind in [Kind::Pawn, Kind::Knight, Kind::Bishop, Kind::Rook] {
            let bits = enemy.has_attacker(kind, square);
            let of_kind = || probes.iter().filter(|probe| probe.kind == kind);
            let look = self.look(of_kind(), next);
            let worth_asking = !bits.is_empty() && of_kind().count() > 1;
            next = if worth_asking { self.graph.any(&bits, STILL_HAS_ONE, look, next) } else { look };
        }
        next
    }

    fn look<'p>(&mut self, probes: impl Iterator<Item = &'p Probe>, next: NodeId) -> NodeId {
        probes.fold(next, |next, probe| self.walk(probe, next))
    }

    /// Finds the first man of a probe. The last square needs no test for being empty, and where the king's own pawn is
    /// likely on the first, asking for him straight away saves asking who he is.
    fn walk(&mut self, probe: &Probe, next: NodeId) -> NodeId {
        let stop = self.king.unless_facing(self.graph, probe.kind, next);
        let pawn = self.king.side.letter(Kind::Pawn);
        let mut further = None;
        for (distance, &square) in probe.squares.iter().enumerate().rev() {
            let offset = square.0;
            let mut load = code!["ldd {BYTE}, Z+{offset}"];
            let Some(beyond) = further else {
                further = Some(self.graph.run(load, stop));
                continue;
            };
            let (empty, shielded) = (self.odds.of('.', square), self.odds.of(pawn, square));
            further = Some(if distance == 0 && shielded > empty {
                let bare = self.graph.branch(code![], Test::Same(BYTE, EMPTY), empty / (1.0 - shielded), beyond, stop);
                load.extend(code!["cpi {BYTE}, '{pawn}'"]);
                self.graph.branch(load, Test::EQUAL, shielded, next, bare)
            } else {
                self.graph.branch(load, Test::Same(BYTE, EMPTY), empty, beyond, stop)
            });
        }
        further.unwrap_or(next)
    }
}
