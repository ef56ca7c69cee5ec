//! Formats counts, times, sizes and ratios for people to read.

use itertools::Itertools;

/// A whole number with its thousands apart: `122,500`.
pub fn count(number: u64) -> String {
    let digits = number.to_string();
    digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).join(",")
}

/// A count with its noun: `1 board`, `2 boards`, `3 entries`.
pub fn counted(number: u64, noun: &str) -> String {
    match noun.strip_suffix("ry") {
        _ if number == 1 => format!("1 {noun}"),
        Some(stem) => format!("{} {stem}ries", count(number)),
        None => format!("{} {noun}s", count(number)),
    }
}

/// Three significant figures, or more where the whole part needs them: `0.153`, `26.0`, `3,375`.
pub fn figure(value: f64) -> String {
    match value.abs() {
        0.0 => "0".to_owned(),
        size if !size.is_finite() => "-".to_owned(),
        size if size >= 99.95 => format!("{}{}", if value < 0.0 { "-" } else { "" }, count(size.round() as u64)),
        size => {
            let decimals = (2.0 - (size * 1.0005).log10().floor()).clamp(1.0, 9.0) as usize;
            format!("{value:.decimals$}")
        }
    }
}

/// Nanoseconds in the unit that suits them: `153 µs`.
pub fn duration(nanoseconds: f64) -> String {
    scaled(nanoseconds, 1000.0, &["ns", "µs", "ms", "s"])
}

/// Two times, with the unit once where they share it: `1.18 to 1.23 ms`.
pub(crate) fn duration_range(low: f64, high: f64) -> String {
    let (low, high) = (duration(low), duration(high));
    match low.split_once(' ') {
        Some((figure, unit)) if high.ends_with(&format!(" {unit}")) => format!("{figure} to {high}"),
        _ => format!("{low} to {high}"),
    }
}

/// Bytes in the unit that suits them: `912 B`, `16.5 KiB`.
pub fn bytes(bytes: u64) -> String {
    if bytes < 1024 { format!("{} B", count(bytes)) } else { scaled(bytes as f64, 1024.0, &["B", "KiB", "MiB", "GiB"]) }
}

/// A ratio as a signed change: 1.052 is `+5.2%`.
pub fn change(ratio: f64) -> String {
    format!("{:+.1}%", (ratio - 1.0) * 100.0)
}

/// A share that is rounded down, so that only the whole is `100%`.
pub fn share(part: u64, whole: u64) -> String {
    match (u128::from(part) * 1000).checked_div(u128::from(whole)) {
        None => "-".to_owned(),
        Some(1000) => "100%".to_owned(),
        Some(0) if part > 0 => "<0.1%".to_owned(),
        Some(tenths) => format!("{}.{}%", tenths / 10, tenths % 10),
    }
}

fn scaled(mut value: f64, step: f64, units: &[&str]) -> String {
    let mut unit = 0;
    while value.abs() >= step - 0.5 && unit + 1 < units.len() {
        value /= step;
        unit += 1;
    }
    format!("{} {}", figure(value), units[unit])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_keep_three_digits_across_unit_boundaries() {
        let shown = [0.0, 0.153, 9.996, 26.0, 999.7, 153_000.0, 2.5e12].map(duration);
        assert_eq!(shown, ["0 ns", "0.153 ns", "10.0 ns", "26.0 ns", "1.00 µs", "153 µs", "2,500 s"]);
        assert_eq!([bytes(912), bytes(16_896)], ["912 B", "16.5 KiB"]);
    }

    #[test]
    fn counts_are_grouped() {
        assert_eq!([count(0), count(999), count(1_122_500)], ["0", "999", "1,122,500"]);
        assert_eq!([counted(1, "entry"), counted(2, "entry")], ["1 entry", "2 entries"]);
    }

    #[test]
    fn only_the_whole_is_a_hundred_percent() {
        assert_eq!([share(99_999, 100_000), share(5, 5), share(1, 9999), share(0, 0)], ["99.9%", "100%", "<0.1%", "-"]);
    }
}
