//! Finds the running time that an entry states in a line of its answer file, such as `Time: 5 ms`.

use std::time::Duration;

/// Words that announce a time, in lower case.
const KEYWORDS: [&str; 4] = ["time", "elapsed", "took", "duration"];

/// How sure it is that a line is the time line. The surest line of a file wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Certainty {
    Guessed,
    Announced,
    AsAsked,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Claim {
    /// Absent if the figure is negative, absurd, or in no unit of time.
    pub(super) time: Option<Duration>,
    pub(super) certainty: Certainty,
    /// Where the figure and its unit end in the line.
    pub(super) end: usize,
}

/// Where the first word that announces a time starts.
pub(super) fn keyword(line: &str) -> Option<usize> {
    let lower = line.to_ascii_lowercase();
    KEYWORDS.iter().filter_map(|word| lower.find(word)).min()
}

pub(super) fn find(line: &str) -> Option<Claim> {
    let line = line.to_ascii_lowercase();
    let certainty = match keyword(&line) {
        _ if line.contains("time to validate") => Certainty::AsAsked,
        Some(_) => Certainty::Announced,
        None => Certainty::Guessed,
    };
    let figures = figures(&line);
    let (seconds, end) = match with_unit(&line, &figures).or_else(|| without_unit(&line, &figures, certainty)) {
        Some(found) => found,
        None if certainty == Certainty::AsAsked => (f64::NAN, line.len()),
        None => return None,
    };
    let nanoseconds = (seconds * 1e9).round();
    let time = (0.0..1e18).contains(&nanoseconds).then(|| Duration::from_nanos(nanoseconds as u64));
    Some(Claim { time, certainty, end })
}

/// A number in a line.
struct Figure {
    value: f64,
    start: usize,
    end: usize,
}

/// The first figure that has a unit, with any smaller units straight after it, as in `1m 3.5s`.
fn with_unit(line: &str, figures: &[Figure]) -> Option<(f64, usize)> {
    let mut parts = figures.iter().filter_map(|figure| Some((figure, unit_at(line, figure.end)?)));
    let (first, (mut unit, mut end)) = parts.next()?;
    let mut seconds = first.value * unit;
    for (figure, (smaller, after)) in parts {
        if smaller >= unit || !line.get(end..figure.start).is_some_and(|gap| gap.trim().is_empty()) {
            break;
        }
        (seconds, unit, end) = (seconds + figure.value * smaller, smaller, after);
    }
    Some((seconds, end))
}

/// A figure that ends `Time (ms): 3` or `Time = 0.5`, or a fraction alone on its line.
fn without_unit(line: &str, figures: &[Figure], certainty: Certainty) -> Option<(f64, usize)> {
    let last = figures.last()?;
    let (before, after) = (line[..last.start].trim_end_matches(is_padding), &line[last.end..]);
    let announced = certainty > Certainty::Guessed && before.ends_with(['=', ':']);
    let alone = before.is_empty() && line[last.start..last.end].contains(['.', ',']);
    if after.contains(char::is_alphanumeric) || !(announced || alone || certainty == Certainty::AsAsked) {
        return None;
    }
    let named = before.split(|c: char| !c.is_alphabetic()).find_map(unit);
    Some((last.value * named.unwrap_or(1.0), line.len()))
}

fn is_padding(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';' | '"')
}

/// The unit that follows a figure, in seconds, and where it ends.
fn unit_at(line: &str, from: usize) -> Option<(f64, usize)> {
    let rest = line[from..].trim_start_matches(|c| is_padding(c) || matches!(c, '(' | '['));
    let word = &rest[..rest.find(|c: char| !c.is_alphabetic()).unwrap_or(rest.len())];
    // Answers follow at once where a program forgot the line break.
    let word = if unit(word).is_some() { word } else { word.trim_end_matches(['i', 'v', 'c']) };
    Some((unit(word)?, line.len() - rest.len() + word.len()))
}

fn unit(word: &str) -> Option<f64> {
    const PREFIXES: [(&str, f64); 9] = [
        ("", 1.0),
        ("milli", 1e-3),
        ("micro", 1e-6),
        ("nano", 1e-9),
        ("m", 1e-3),
        ("u", 1e-6),
        ("\u{b5}", 1e-6),
        ("\u{3bc}", 1e-6),
        ("n", 1e-9),
    ];
    const SECONDS: [&str; 9] = ["s", "sec", "secs", "second", "seconds", "sek", "sekunden", "secondes", "segundos"];
    match word {
        "m" | "min" | "mins" | "minute" | "minutes" => Some(60.0),
        "hour" | "hours" => Some(3600.0),
        _ => PREFIXES
            .into_iter()
            .find(|(prefix, _)| word.strip_prefix(prefix).is_some_and(|rest| SECONDS.contains(&rest)))
            .map(|(_, seconds)| seconds),
    }
}

fn figures(line: &str) -> Vec<Figure> {
    let bytes = line.as_bytes();
    let digit = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
    let is = |at: usize, set: &[u8]| bytes.get(at).is_some_and(|byte| set.contains(byte));
    let (mut figures, mut end) = (Vec::new(), 0);
    while let Some(mut start) = (end..bytes.len()).find(|&at| digit(at)) {
        end = start;
        while digit(end) || (is(end, b".,:") && digit(end + 1)) {
            end += 1;
        }
        if start >= 2 && is(start - 1, b".,") && is(start - 2, b" =:") {
            start -= 1;
        }
        let mut value = decimal(&line[start..end]);
        let exponent = end + 1 + usize::from(is(end + 1, b"+-"));
        if is(end, b"e") && digit(exponent) {
            let after = (exponent..).find(|&at| !digit(at)).unwrap_or(exponent);
            value *= 10_f64.powf(line[end + 1..after].parse().unwrap_or(f64::NAN));
            end = after;
        }
        if start > 0 && is(start - 1, b"-") {
            (start, value) = (start - 1, -value);
        }
        figures.push(Figure { value, start, end });
    }
    figures
}

/// Reads `0.5`, `0,5`, `1,234.5`, `1.234.567` and `00:01:02.5`. A single comma is a decimal comma.
fn decimal(text: &str) -> f64 {
    if let Some((larger, last)) = text.rsplit_once(':') {
        return larger.split(':').fold(0.0, |sum, part| (sum + decimal(part)) * 60.0) + decimal(last);
    }
    let point = text.rfind(['.', ',']).filter(|&at| text.matches(&text[at..=at]).count() == 1);
    let (whole, fraction) = point.map_or((text, ""), |at| (&text[..at], &text[at + 1..]));
    format!("0{}.{fraction}", whole.replace(['.', ','], "")).parse().unwrap_or(f64::NAN)
}
