//! Maps addresses in a program to function names, for profiles and fault messages.

use std::collections::BTreeMap;

use crate::profile::Spent;

const LONGEST_NAME: usize = 120;
/// A longer call chain is shown by its two ends.
const LONGEST_CHAIN: usize = 12;

#[derive(Debug)]
pub(crate) struct Symbol {
    pub(crate) name: String,
    pub(crate) address: u32,
    /// Zero for a bare label.
    pub(crate) size: u32,
    pub(crate) global: bool,
}

/// The symbols in flash, by address.
#[derive(Debug)]
pub(crate) struct Symbols {
    all: Vec<Symbol>,
    /// The positions in `all` of those that have a size.
    sized: Vec<usize>,
}

impl Symbols {
    pub(crate) fn new(mut symbols: Vec<Symbol>) -> Self {
        // Of several names for one address the last is used, and the linker's own begin with an underscore.
        symbols.sort_by_key(|symbol| (symbol.address, symbol.size > 0, !symbol.name.starts_with('_'), symbol.global));
        Self { sized: (0..symbols.len()).filter(|&index| symbols[index].size > 0).collect(), all: symbols }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub(crate) fn address_of(&self, function: &str) -> Option<u32> {
        let named = |name: &String| self.all.iter().filter(|symbol| symbol.name == *name).max_by_key(|s| s.global);
        spellings(function).iter().find_map(named).map(|symbol| symbol.address)
    }

    /// The function that holds an address, or failing that the label before it.
    pub(crate) fn function_at(&self, address: u32) -> String {
        self.symbol_at(address).map_or_else(|| "(no symbol)".to_owned(), |symbol| readable(&symbol.name))
    }

    /// Adds up cycles by function, most first.
    pub(crate) fn profile(&self, spent_at: &BTreeMap<u32, Spent>) -> Vec<(String, u64)> {
        let totals = Spent::totals(spent_at, |address| self.function_at(address));
        totals.into_iter().map(|(function, spent)| (function, spent.cycles)).collect()
    }

    /// The last label or function at or before an address. Labels such as `scan.1` and `scan.2` are both `scan`, so
    /// that scattered code can form one part of a profile.
    pub(crate) fn label_at(&self, address: u32) -> String {
        let before = &self.all[..self.all.partition_point(|symbol| symbol.address <= address)];
        let Some(symbol) = before.last() else { return self.function_at(address) };
        match symbol.name.rsplit_once('.') {
            Some((part, number)) if symbol.size == 0 && number.parse::<u32>().is_ok() => readable(part),
            _ => readable(&symbol.name),
        }
    }

    /// Whether a jump enters another function at its start, and so is a call in all but name.
    pub(crate) fn is_tail_call(&self, from: u32, to: u32) -> bool {
        let start = |address| self.symbol_at(address).filter(|symbol| symbol.size > 0).map(|symbol| symbol.address);
        start(to) == Some(to) && start(from) != Some(to)
    }

    /// The functions at these addresses, as in `validate > search (41 times) > attacked`.
    pub(crate) fn chain(&self, addresses: impl Iterator<Item = u32>) -> String {
        let functions: Vec<String> = addresses.map(|address| self.function_at(address)).collect();
        let link = |same: &[String]| match same.len() {
            1 => same[0].clone(),
            times => format!("{} ({times} times)", same[0]),
        };
        let mut links: Vec<String> = functions.chunk_by(PartialEq::eq).map(link).collect();
        if links.len() > LONGEST_CHAIN {
            let middle = LONGEST_CHAIN / 2..links.len() - LONGEST_CHAIN / 2;
            links.splice(middle.clone(), [format!("({} more)", middle.len())]);
        }
        links.join(" > ")
    }

    fn symbol_at(&self, address: u32) -> Option<&Symbol> {
        let before = &self.all[..self.all.partition_point(|symbol| symbol.address <= address)];
        let sized_before = &self.sized[..self.sized.partition_point(|&index| index < before.len())];
        let function = sized_before.last().map(|&index| &before[index]);
        function.filter(|symbol| address - symbol.address < symbol.size).or(before.last())
    }
}

/// A function's symbols: its own name, and those that C++ gives a validator or an engine without `extern "C"`.
pub(crate) fn spellings(function: &str) -> [String; 4] {
    let mangled = |parameters| format!("_Z{}{function}{parameters}", function.len());
    [function.to_owned(), mangled("PKch"), mangled("Pch"), mangled("PKchPFvS0_mE")]
}

fn readable(symbol: &str) -> String {
    let name = match rustc_demangle::try_demangle(symbol) {
        Ok(rust) => format!("{rust:#}"),
        Err(_) => cpp_name(symbol).unwrap_or_else(|| symbol.to_owned()),
    };
    name[..name.floor_char_boundary(LONGEST_NAME)].to_owned()
}

/// The qualified name at the front of a C++ symbol, such as `Board::attacked`, without its parameters.
fn cpp_name(symbol: &str) -> Option<String> {
    let mangled = symbol.strip_prefix("_Z")?;
    let nested = mangled.starts_with('N');
    let mut rest = mangled.trim_start_matches(['N', 'K']);
    let mut parts = Vec::new();
    while let Some((part, after)) = counted_name(rest.trim_start_matches('L')).filter(|_| nested || parts.is_empty()) {
        parts.push(part);
        rest = after;
    }
    parts.retain(|part| !part.starts_with("_GLOBAL__N"));
    (!parts.is_empty()).then(|| parts.join("::"))
}

/// Splits `5Board...` into `Board` and the rest.
fn counted_name(text: &str) -> Option<(&str, &str)> {
    let (length, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit())?);
    rest.split_at_checked(length.parse().ok()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mangled_names_are_made_readable() {
        for (symbol, name) in [
            ("count_men.part.0", "count_men.part.0"),
            ("_Z8validatePKch", "validate"),
            ("_ZL4scan5Board", "scan"),
            ("_ZNK5Board8attackedEh", "Board::attacked"),
            ("_ZN12_GLOBAL__N_14scanEv", "scan"),
            ("_ZN8firmware4scan17h0123456789abcdefE", "firmware::scan"),
            ("_Z99short", "_Z99short"),
        ] {
            assert_eq!(readable(symbol), name);
        }
    }

    #[test]
    fn a_label_counts_only_outside_a_sized_function() {
        let symbol = |name: &str, address, size| Symbol { name: name.to_owned(), address, size, global: false };
        let symbols = Symbols::new(vec![symbol("inner", 14, 0), symbol("sized", 10, 10), symbol("after", 20, 0)]);
        let names = [8, 10, 18, 20, 400].map(|address| symbols.function_at(address));
        assert_eq!(names, ["(no symbol)", "sized", "sized", "after", "after"]);
    }
}
