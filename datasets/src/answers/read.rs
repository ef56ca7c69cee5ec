//! Reads a whole answer file: its answers, its stated time, and warnings about anything odd.

use std::borrow::Cow;
use std::time::Duration;

use boardjudge_solvers::Verdict;

use super::claim::Claim;
use super::line::{Line, classify, symbols};
use super::table::{self, Column};
use crate::text;

/// How many rows at the top of a file are weighed as possible titles.
const HEAD: usize = 12;

/// What an answer file says.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Answers {
    /// The answers in order, however many there are. A stray character is `None`.
    pub letters: Vec<Option<Verdict>>,
    /// The time on its time line.
    pub claimed: Option<Duration>,
    /// What its author should be told. No warning quotes the file, so none can give a board away.
    pub warnings: Vec<String>,
}

impl Answers {
    /// Reads any bytes. `boards` is how many answers are due; it settles whether a row such as `CIVIC` is a title.
    ///
    /// ```
    /// use boardjudge_datasets::answers::Answers;
    /// use boardjudge_solvers::Verdict;
    ///
    /// let answers = Answers::read(b"Time: 5 ms\r\nIVC\r\n", 3);
    /// assert_eq!(answers.letters, [Verdict::Invalid, Verdict::Valid, Verdict::Check].map(Some));
    /// assert_eq!(answers.claimed, Some(std::time::Duration::from_millis(5)));
    /// ```
    pub fn read(bytes: &[u8], boards: usize) -> Self {
        let bytes = narrow(bytes);
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        let plain = Reader::read(bytes, boards, &[]);
        if plain.letters.len() <= boards || !bytes.contains(&0) {
            return plain;
        }
        // A NUL at the edge of a row can be the end of a C string or a stray answer. Only the count tells which.
        let trimmed = Reader::read(bytes, boards, &['\0']);
        std::cmp::min_by_key(plain, trimmed, |answers| answers.letters.len().abs_diff(boards))
    }
}

/// The lines that are not empty, each with its number.
fn lines(bytes: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let ending = if bytes.contains(&b'\n') { b'\n' } else { b'\r' };
    bytes.split(move |&byte| byte == ending).enumerate().flat_map(|(index, line)| {
        line.split(|&byte| byte == b'\r').filter(|part| !part.is_empty()).map(move |part| (index + 1, part))
    })
}

/// Undoes UTF-16.
fn narrow(bytes: &[u8]) -> Cow<'_, [u8]> {
    if matches!(bytes, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]) {
        return text::decode(bytes).into_bytes().into();
    }
    // Windows' wide output has no byte-order mark, but every other byte of it is zero.
    let pairs = bytes.as_chunks::<2>().0;
    let wide = |high: usize| pairs.len() > 1 && pairs.iter().all(|pair| pair[high] == 0 && pair[1 - high] != 0);
    match [0, 1].into_iter().find(|&high| wide(high)) {
        Some(high) => pairs.iter().map(|pair| pair[1 - high]).collect(),
        None => bytes.into(),
    }
}

#[derive(Default)]
struct Reader {
    boards: usize,
    letters: Vec<Option<Verdict>>,
    /// The line number and the width of each of the first rows.
    head: Vec<(usize, usize)>,
    last_width: usize,
    claim: Option<Claim>,
    rival_claims: bool,
    /// The lines of words that came after some answers: the first one's number, and how many.
    remarks: Option<(usize, usize)>,
    titles: usize,
    /// Where the answers are, if the file is a table.
    column: Option<Column>,
    last_row_number: Option<u64>,
    /// The first line of a table whose number does not follow the one above it.
    out_of_order: Option<usize>,
}

impl Reader {
    /// Reads the lines without any `padding` at their ends.
    fn read(bytes: &[u8], boards: usize, padding: &[char]) -> Answers {
        let start = |line: &[u8]| text::utf8_or_latin1(&line[..line.len().min(table::LONGEST_ROW)]).into_owned();
        let sample = lines(bytes).take(table::SAMPLE).map(|(_, line)| start(line).trim_matches(padding).to_owned());
        // Titles and empty rows are no evidence either way.
        let is_evidence = |line: &String| match classify(line, false) {
            Line::Row(row) => symbols(row).next().is_some(),
            _ => line.split(|c: char| !c.is_alphabetic()).any(|word| matches!(word, "I" | "V" | "C" | "i" | "v" | "c")),
        };
        let column = Column::find(&sample.filter(is_evidence).collect::<Vec<_>>());
        let mut reader = Self { boards, column, ..Self::default() };
        // Lines are decoded one by one, so that an entry's flood of output is not copied whole.
        for (number, line) in lines(bytes) {
            reader.line(number, text::utf8_or_latin1(line).trim_matches(padding));
        }
        reader.finish()
    }

    fn table_row(&mut self, line: usize, row: table::Row) {
        let before = std::mem::replace(&mut self.last_row_number, row.number);
        if before.zip(row.number).is_some_and(|(before, number)| before.checked_add(1) != Some(number)) {
            self.out_of_order.get_or_insert(line);
        }
        self.letters.push(row.answer);
    }

    fn line(&mut self, number: usize, line: &str) {
        if let Some(row) = self.column.and_then(|column| column.row(line)) {
            return self.table_row(number, row);
        }
        match classify(line, !self.letters.is_empty()) {
            Line::Row(row) if self.column.is_none() || symbols(row).all(|symbol| symbol.is_some()) => {
                self.row(number, row);
            }
            Line::Words if self.fits(line) => self.row(number, line),
            Line::Words | Line::Row(_) if self.letters.is_empty() => self.titles += 1,
            Line::Words | Line::Row(_) => self.remarks.get_or_insert((number, 0)).1 += 1,
            Line::Time { before, claim, after } => {
                self.row(number, before);
                self.claim(claim);
                self.row(number, after);
            }
        }
    }

    /// Whether a line that looks like a word has just the place of a row, and so is a row with many strays.
    fn fits(&self, line: &str) -> bool {
        let width = symbols(line).count();
        let due = self.boards.saturating_sub(self.letters.len());
        let unbroken = line.split_whitespace().count() == 1 || line.split_whitespace().count() == width;
        !self.letters.is_empty() && unbroken && width == self.last_width.min(due)
    }

    fn row(&mut self, number: usize, row: &str) {
        let start = self.letters.len();
        self.letters.extend(symbols(row));
        if self.letters.len() > start {
            self.last_width = self.letters.len() - start;
            if self.head.len() < HEAD && self.column.is_none() {
                self.head.push((number, self.last_width));
            }
        }
    }

    fn claim(&mut self, new: Claim) {
        match self.claim {
            Some(old) if old.certainty > new.certainty => {}
            Some(old) if old.certainty == new.certainty => self.rival_claims |= old.time != new.time,
            _ => (self.claim, self.rival_claims) = (Some(new), false),
        }
    }

    /// How many of the first rows are titles after all. Such a row is not as wide as those below it, and either
    /// is just what makes the file too long, or has stray characters: mostly those, or some and half the width.
    fn title_rows(&self) -> usize {
        let widths: Vec<usize> = self.head.iter().map(|&(_, width)| width).collect();
        // The last row of a file is as wide as happens to be left.
        let full = &widths[..widths.len() - usize::from(widths.len() > 2)];
        let rows_as_wide = |width: usize| full.iter().filter(|&&other| other == width).count();
        let usual = full.iter().copied().max_by_key(|&width| (rows_as_wide(width), width));
        let odd = widths.iter().take_while(|&&width| Some(width) != usual);
        let surplus = self.letters.len().saturating_sub(self.boards);
        let (mut titles, mut start) = (0, 0);
        for (row, &width) in odd.enumerate() {
            let strays = self.letters[start..start + width].iter().filter(|letter| letter.is_none()).count();
            start += width;
            let mostly_stray = width > 1 && strays * 2 > width;
            let short_and_stray = strays > 0 && Some(width * 2) <= usual;
            if start == surplus || (titles == row && (mostly_stray || short_and_stray)) {
                titles = row + 1;
            }
        }
        titles
    }

    fn finish(mut self) -> Answers {
        let mut warnings = Vec::new();
        let titles = &self.head[..self.title_rows()];
        if let Some((line, _)) = titles.last() {
            warnings.push(format!("the text up to line {line} of the file was taken for a title, not for answers"));
        }
        self.letters.drain(..titles.iter().map(|(_, width)| width).sum::<usize>());
        warnings.extend(self.count_warning().into_iter().chain(self.stray_warning()));
        warnings.extend(self.out_of_order.map(|line| {
            format!(
                "the rows' numbers do not go up by one at line {line} of the file; answers count in the file's order"
            )
        }));
        if let Some((first, count)) = self.remarks {
            let lines =
                if count == 1 { "1 line of text was".to_owned() } else { format!("{count} lines of text were") };
            warnings.push(format!("{lines} not read as answers, from line {first} of the file"));
        }
        if self.claim.is_some_and(|claim| claim.time.is_none()) {
            warnings
                .push("the time line holds no time; write it as \"Time To Validate = 0.000153 seconds\"".to_owned());
        } else if self.rival_claims {
            warnings.push("there are several time lines; the first one counts".to_owned());
        }
        Answers { letters: self.letters, claimed: self.claim.and_then(|claim| claim.time), warnings }
    }

    fn count_warning(&self) -> Option<String> {
        let (found, due) = (self.letters.len(), self.boards);
        let counts = format!("{found} answer{} for {due} board{}", plural(found), plural(due));
        if found == 0 && due > 0 && self.titles > 0 {
            Some(format!("{counts}: there is only text; an answer is one of the letters I, V and C"))
        } else if found < due {
            Some(format!("{counts}: {} missing, earning 0", due - found))
        } else {
            (found > due).then(|| format!("{counts}: {} extra, ignored", found - due))
        }
    }

    fn stray_warning(&self) -> Option<String> {
        let scored = || self.letters.iter().take(self.boards);
        let first = scored().position(Option::is_none)? + 1;
        let count = scored().filter(|letter| letter.is_none()).count();
        Some(format!("{count} stray character{}, each one wrong answer; the first is answer {first}", plural(count)))
    }
}

fn plural(count: usize) -> &'static str {
    if count == 1 { "" } else { "s" }
}
