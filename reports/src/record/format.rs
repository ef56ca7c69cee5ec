//! Format 2 of the record: a [`Run`], and further top-level keys beside its own.
//!
//! `Run` and its parts cannot gain a field without breaking their callers. A new kind of data is therefore a new
//! optional field of [`Extensions`].

use std::ops::{Deref, DerefMut};
use std::sync::LazyLock;

use serde::{Deserialize, Serialize, Serializer};

use super::games::Match;
use super::{Clock, Contest, Course, FORMAT, FunctionRound, RecordError, Run};

/// All that `run.json` holds. It dereferences to its [`Run`].
///
/// ```
/// use boardjudge_reports::record::{Method, Record};
///
/// let record = Record::from_json(&std::fs::read_to_string("tests/fixtures/format-1/run.json")?)?;
/// assert_eq!((record.format, record.method()), (1, Method::Bootstrap));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    run: Run,
    pub(crate) extensions: Extensions,
}

/// How the times of a speed round become ranks. A record names its method, so that a published rank never moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Method {
    /// Format 1's: each entry is compared with the leader of the place before it, by a bootstrap interval.
    Bootstrap,
    /// The current one: every pair of tied entries is compared, by an interval that allows for repeated looks.
    #[default]
    Sequential,
}

/// What a record holds beyond its `Run`. Each field is a top-level key of `run.json`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Extensions {
    pub(crate) method: Method,
    /// Where each entry stood before the latest rejudging.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) former_places: Vec<super::FormerPlace>,
    /// How many pairs of entries shared the risk in the speed round.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) speed_round_pairs: Option<usize>,
    /// A contest's `[speed] clock`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) clock: Option<Clock>,
    /// A contest's `[limits] cores`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) cores: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) function_round: Option<FunctionRound>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) instructions: Vec<super::InstructionCount>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) profiles: Vec<super::Profile>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) course: Option<Course>,
    #[serde(rename = "match", skip_serializing_if = "Option::is_none")]
    pub(crate) games: Option<Match>,
}

impl Extensions {
    /// Those of a record that stores none.
    pub(crate) fn of_format(format: u32) -> Self {
        Self { method: if format < 2 { Method::Bootstrap } else { Method::Sequential }, ..Self::default() }
    }
}

impl Record {
    /// Reads a record of any format up to [`FORMAT`].
    pub fn from_json(json: &str) -> Result<Self, RecordError> {
        let run = Run::from_json(json)?;
        Ok(if run.format < 2 { run.into() } else { Self { run, extensions: serde_json::from_str(json)? } })
    }

    /// How its speed round is ranked.
    pub fn method(&self) -> Method {
        self.extensions.method
    }

    /// The match that it records, if any.
    pub fn games(&self) -> Option<&Match> {
        self.extensions.games.as_ref()
    }

    /// Makes it the record of a match.
    pub fn set_match(&mut self, games: Match) {
        self.extensions.games = Some(games);
    }

    /// The same method and further data, with another run.
    #[must_use]
    pub fn with_run(&self, run: Run) -> Self {
        Self { run: Run { format: run.format.max(self.format), ..run }, extensions: self.extensions.clone() }
    }

    /// Notes that a speed round was held by the current method, and that so many pairs of entries shared its risk.
    pub fn note_speed_round(&mut self, pairs: usize) {
        self.run.format = FORMAT;
        self.extensions.method = Method::default();
        self.extensions.speed_round_pairs = Some(pairs);
    }

    pub(crate) fn contest_or_empty(&self) -> &Contest {
        static EMPTY: LazyLock<Contest> = LazyLock::new(|| Contest::new(""));
        self.contest.as_ref().unwrap_or(&EMPTY)
    }
}

/// The method is that of the run's format.
impl From<Run> for Record {
    fn from(run: Run) -> Self {
        Self { extensions: Extensions::of_format(run.format), run }
    }
}

impl Deref for Record {
    type Target = Run;

    fn deref(&self) -> &Run {
        &self.run
    }
}

impl DerefMut for Record {
    fn deref_mut(&mut self) -> &mut Run {
        &mut self.run
    }
}

impl Serialize for Record {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Flat<'a> {
            #[serde(flatten)]
            run: &'a Run,
            #[serde(flatten)]
            extensions: Option<&'a Extensions>,
        }
        Flat { run: &self.run, extensions: (self.format >= 2).then_some(&self.extensions) }.serialize(serializer)
    }
}
