//! Chooses among a submission's [`candidates`](super::candidates) by running them on sample boards, and says what was
//! passed over. The samples depend on the rules alone, so the choice never depends on the final boards.

use std::cmp::Reverse;
use std::io::Write;

use anyhow::{Context, Result};
use boardjudge_datasets::answers::Answers;
use boardjudge_datasets::{Generator, Recipe};
use boardjudge_reports::record::Status;
use boardjudge_solvers::{Rules, Verdict};
use itertools::Itertools;
use tempfile::NamedTempFile;

use super::candidates::{Candidate, Way};
use super::project::{Made, TOOLS};
use super::submission::extension;
use super::{Failure, Kind, Program, Runner, Submission, listed, split_failure};

const SAMPLE_BOARDS: usize = 200;
const SAMPLE_SEED: u64 = 2007;

/// Bounds the builds, and the runs, that one submission can cost.
const MOST_TRIED: usize = 10;

pub(super) struct Samples {
    file: NamedTempFile,
    key: Vec<Verdict>,
}

impl Samples {
    fn new(rules: Rules) -> Result<Self> {
        let recipe = Recipe { count: SAMPLE_BOARDS as u64, ..Recipe::default() };
        let boards = Generator::new(&recipe, SAMPLE_SEED, rules, None)?.dataset()?;
        let mut file = NamedTempFile::new().with_context(crate::temporary::no_room)?;
        file.write_all(boards.crlf()).with_context(crate::temporary::no_room)?;
        Ok(Self { file, key: boards.key(rules) })
    }
}

/// How a program did on the samples, from worst to best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Marks {
    NoAnswers,
    /// For less than half of the boards. How many of so few are right is chance.
    FewAnswers,
    Answers {
        right: usize,
        succeeded: bool,
    },
}

const PERFECT: Marks = Marks::Answers { right: SAMPLE_BOARDS, succeeded: true };

struct Tried<'a> {
    candidate: &'a Candidate,
    /// The candidate, in words.
    label: String,
    outcome: Result<(Program, Marks), Failure>,
}

impl Tried<'_> {
    fn marks(&self) -> Option<Marks> {
        self.outcome.as_ref().ok().map(|&(_, marks)| marks)
    }

    fn failure(&self) -> Option<&Failure> {
        self.outcome.as_ref().err()
    }

    fn described(&self) -> String {
        let result = match self.marks() {
            None => "could not be built".to_owned(),
            Some(Marks::NoAnswers) => "gave no answers".to_owned(),
            Some(Marks::FewAnswers) => "gave few answers".to_owned(),
            Some(Marks::Answers { right, .. }) => format!("got {right} right"),
        };
        format!("{} {result}", self.label)
    }
}

impl Runner {
    /// Builds the submission in the way that works best. Only if there are several ways is anything run.
    pub(crate) fn build(&self, submission: &Submission) -> Result<Result<Program, Failure>> {
        Ok(self.build_best(submission)?.map_err(|mut failure| {
            let has = |name| submission.files.iter().any(|file| self.languages.of_file(file) == Some(name));
            if failure.log.contains("undefined reference") && has("c") && has("cpp") && submission.projects().is_empty()
            {
                failure.reason += " C and C++ files are not built together; use one language, or hand in a Makefile.";
            }
            failure
        }))
    }

    fn build_best(&self, submission: &Submission) -> Result<Result<Program, Failure>> {
        let candidates = match submission.candidates(&self.languages, self.terms.clock) {
            Ok(candidates) => candidates,
            Err(failure) => return Ok(Err(failure)),
        };
        if let [only @ Candidate { way: Way::Usual, .. }] = &candidates[..] {
            return Ok(self.build_as_usual(submission)?.map(|program| self.noted(program, submission, only, &[])));
        }
        let tried = self.try_in_turn(submission, &candidates)?;
        Ok(choose(&tried).map(|(chosen, program)| {
            let mut program = self.noted(program.clone(), submission, chosen.candidate, &candidates);
            if tried.len() > 1 {
                let results = tried.iter().map(Tried::described).join(", ");
                program
                    .notes
                    .insert(0, format!("judged with {}; on {SAMPLE_BOARDS} sample boards, {results}", chosen.label));
            } else if chosen.candidate.way.project().is_some() {
                program.notes.insert(0, format!("judged with {}", chosen.label));
            }
            program
        }))
    }

    fn try_in_turn<'a>(&self, submission: &Submission, candidates: &'a [Candidate]) -> Result<Vec<Tried<'a>>> {
        let samples = self.samples.get_or_try_init(|| Samples::new(self.terms.rules))?;
        let mut tried: Vec<Tried> = Vec::new();
        for candidate in candidates {
            // A program that answers is the entry, however wrong. A better one beside it may be a model solution.
            let is_the_entry = |one: &Tried| !one.candidate.way.is_other() && one.marks() > Some(Marks::FewAnswers);
            let is_done =
                |tried: &[Tried]| tried.len() >= MOST_TRIED || tried.iter().any(|one| one.marks() == Some(PERFECT));
            if is_done(&tried) || (candidate.way.is_other() && tried.iter().any(is_the_entry)) {
                break;
            }
            let label = self.label(candidate);
            let programs = match split_failure(self.programs(candidate))? {
                Ok(programs) => programs,
                Err(failure) => {
                    // What the judge lacks must not make another file the entry.
                    let lacks_language = failure.status == Status::Unavailable && self.kind(submission).is_ok();
                    tried.push(Tried { candidate, label, outcome: Err(failure) });
                    if lacks_language && matches!(candidate.way, Way::Usual) {
                        break;
                    }
                    continue;
                }
            };
            for Made { name, program, failure } in programs {
                if is_done(&tried) {
                    break;
                }
                let marks = self.marks(&program, samples)?;
                let label = name.map_or(label.clone(), |name| format!("{name} from {label}"));
                let outcome = failure.filter(|_| marks == Marks::NoAnswers).map_or(Ok((program, marks)), Err);
                tried.push(Tried { candidate, label, outcome });
            }
        }
        Ok(tried)
    }

    fn programs(&self, Candidate { way, submission }: &Candidate) -> Result<Vec<Made>> {
        match way {
            Way::Usual | Way::Other(_) => Ok(Made::alone(self.build_as_usual(submission)??)),
            Way::ProjectFunction(project) => Ok(Made::alone(self.build_project_function(submission, project)?)),
            Way::Project(project) => self.build_project(submission, project),
        }
    }

    fn marks(&self, program: &Program, samples: &Samples) -> Result<Marks> {
        let attempt = self.run(program, samples.file.path(), SAMPLE_BOARDS)?;
        let letters = Answers::read(&attempt.answers, SAMPLE_BOARDS).letters;
        let right = letters.iter().zip(&samples.key).filter(|&(answer, &truth)| *answer == Some(truth)).count();
        // A program that prints boards or a table has a C here and there, among many other marks.
        Ok(match letters.iter().take(SAMPLE_BOARDS).flatten().count() {
            answers if answers * 2 >= SAMPLE_BOARDS => Marks::Answers { right, succeeded: attempt.failure.is_none() },
            answers if answers * 2 > letters.len() => Marks::FewAnswers,
            _ => Marks::NoAnswers,
        })
    }

    fn label(&self, Candidate { way, submission }: &Candidate) -> String {
        match way {
            Way::Usual => match self.kind(submission) {
                Ok(Kind::Executable(file)) => file,
                Ok(kind) => format!("the usual {} build", kind.language()),
                Err(_) => "the usual build".to_owned(),
            },
            Way::ProjectFunction(project) => format!("the function, as {} compiles it", project.file),
            Way::Project(project) => project.file.clone(),
            Way::Other(file) => file.clone(),
        }
    }

    /// Adds the notes on what the chosen candidate leaves out.
    fn noted(&self, mut program: Program, submission: &Submission, chosen: &Candidate, all: &[Candidate]) -> Program {
        let manifest = &submission.manifest;
        if manifest.build.is_some() || manifest.run.is_some() {
            return program;
        }
        let mut left = std::mem::take(&mut program.left_out);
        let language = program.language.as_deref();
        let is_foreign = |file: &&String| self.languages.of_file(file).is_some_and(|own| Some(own) != language);
        let others = all.iter().filter(|other| !std::ptr::eq(*other, chosen));
        let starts = others.filter_map(|other| if let Way::Other(file) = &other.way { Some(file) } else { None });
        let project = chosen.way.project().map(|project| (&TOOLS[project.tool].tool, submission.text(&project.file)));
        let may_be_used = |file: &str| match &project {
            // The usual Java build has the jars on its class path.
            None => language == Some("java") && extension(file) == "jar",
            Some((tool, text)) => {
                (tool.owns(file) && matches!(chosen.way, Way::Project(_)))
                    || file.rsplit('/').take(1).any(|name| text.contains(name))
            }
        };
        left.extend(
            submission.files.iter().filter(is_foreign).chain(starts).filter(|file| !may_be_used(file)).cloned(),
        );
        if let Some((.., definition)) = chosen.submission.function(&self.languages) {
            left.retain(|file| *file != definition.file);
        }
        if !left.is_empty() {
            let files = listed(left.iter().sorted().dedup());
            program
                .notes
                .push(format!("passed over {files}, as not being the program; `main` in entry.toml can name that"));
        }
        let unused = submission.projects().into_iter().map(|project| project.file);
        if let Some(file) = unused.take(1).find(|_| chosen.way.project().is_none()) {
            program.notes.push(format!("{file} was not used; to build with it, put project = {file:?} in entry.toml"));
        }
        program
    }
}

/// The best program, and of equals the likeliest; or else the failure that tells its author most.
fn choose<'a>(tried: &'a [Tried<'a>]) -> Result<(&'a Tried<'a>, &'a Program), Failure> {
    let answering = tried.iter().filter(|one| one.marks() > Some(Marks::NoAnswers)).count();
    let failure_of =
        |is_wanted: &dyn Fn(&Tried) -> bool| tried.iter().filter(|one| is_wanted(one)).find_map(Tried::failure);
    let lacks_tool = |one: &Tried| {
        !matches!(one.candidate.way, Way::Usual)
            && one.failure().is_some_and(|failure| failure.status == Status::Unavailable)
    };
    if let Some(lack) = failure_of(&lacks_tool).filter(|_| answering == 0) {
        return Err(lack.clone());
    }
    // Another file becomes the entry only if it answers the boards, or if it alone answers at all.
    let is_convincing = |one: &&Tried| match one.marks() {
        Some(Marks::NoAnswers) => !one.candidate.way.is_other(),
        Some(Marks::FewAnswers) => !one.candidate.way.is_other() || answering == 1,
        marks => marks.is_some(),
    };
    let best = tried.iter().filter(is_convincing).min_by_key(|one| Reverse(one.marks()));
    if let Some(one @ Tried { outcome: Ok((program, _)), .. }) = best {
        return Ok((one, program));
    }
    let failure = failure_of(&|one| one.candidate.way.project().is_some()).or_else(|| failure_of(&|_| true));
    Err(failure.cloned().unwrap_or_else(|| Failure::build("None of its programs answers the sample boards.")))
}
