//! Generates the end of `validate`: it tests White's king and then Black's, and returns the verdict.

use boardjudge_solvers::Rules;

use super::board::Side;
use super::checks;
use super::graph::{Graph, NodeId, Test, code};
use super::king::King;
use super::odds::Odds;
use super::registers::VERDICT;

/// A new exit that answers `I`. It may be taken while r1 is still counting pawns.
pub(super) fn invalid(graph: &mut Graph) -> NodeId {
    graph.finish(code!["ldi {VERDICT}, 'I'", "clr r1"])
}

/// The verdict on a board that has passed the scan. Black's king is examined even after a check, as he may be missing.
pub(super) fn of_kings(graph: &mut Graph, rules: Rules, odds: &Odds) -> NodeId {
    let (invalid, as_it_stands) = (invalid(graph), graph.finish(code![]));
    let mut attacked = graph.finish(code!["ldi {VERDICT}, 'C'"]);
    if rules.both_in_check {
        attacked = graph.branch(code!["cpi {VERDICT}, 'C'"], Test::EQUAL, 0.0, invalid, attacked);
    }
    let black = checks::examine(graph, odds, King { side: Side::Black, safe: as_it_stands, attacked, invalid });
    let [attacked, safe] = ['C', 'V'].map(|letter| graph.run(code!["ldi {VERDICT}, '{letter}'"], black));
    checks::examine(graph, odds, King { side: Side::White, safe, attacked, invalid })
}
