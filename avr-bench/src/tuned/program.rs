//! Generates the entry of `validate`, and joins its parts in order.

use boardjudge_solvers::Rules;

use super::graph::{Graph, Part, Test, code};
use super::odds::Odds;
use super::pawns::{self, Credit};
use super::registers::{BYTE, EMPTY, LENGTH, SPARE};
use super::{layout, listing, scan, verdicts};

pub(super) fn text(rules: Rules) -> String {
    let odds = Odds::of_games();
    let credit = Credit::plan(&odds);
    let mut graph = Graph::default();

    let kings = verdicts::of_kings(&mut graph, rules, &odds);
    let invalid = verdicts::invalid(&mut graph);
    let pawns = graph.within(Part::CountPawns, |graph| pawns::settle(graph, invalid, kings));
    let scan = scan::build(&mut graph, rules, &odds, &credit, pawns);
    let start = graph.run(set_up(&credit), scan);
    let entry = graph.branch(code!["subi {LENGTH}, 64"], Test::NOT_EQUAL, 0.0, invalid, start);

    listing::write("validate", layout::arrange(&graph, entry))
}

/// Gives the registers their first values, in pairs. The test of the length has left r22 zero, and the last `movw`
/// also sets r1, which counts White's pawns.
fn set_up(credit: &Credit) -> Vec<String> {
    let [white, black] = credit.allowances();
    let mut code = code![
        "movw r30, r24",
        "clr r23",
        "movw r20, r22",
        "movw r24, r22",
        "movw r26, r22",
        "ldi {BYTE}, '.'",
        "ldi {SPARE}, {white}",
        "movw {EMPTY}, {BYTE}",
    ];
    if black != white {
        code.extend(code!["ldi {SPARE}, {black}"]);
    }
    code
}
