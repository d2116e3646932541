//! What is wrong with a world folder, where, and what to do about it.

use std::cell::{Cell, RefCell};
use std::fmt;
use truetick_sim::sort_by;

/// Past this, more of the same helps nobody.
const MAX_SHOWN: usize = 500;
const MAX_QUOTED_CHARS: usize = 80;
const MAX_CHOICES_LISTED: usize = 32;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    file: String,
    line: Option<usize>,
}

impl Place {
    pub(crate) fn file(file: &str) -> Self {
        Self { file: file.into(), line: None }
    }

    pub(crate) fn line(file: &str, line: usize) -> Self {
        Self { file: file.into(), line: Some(line) }
    }

    pub(crate) fn problem(&self, cause: impl Into<String>, help: impl Into<String>) -> Problem {
        Problem { place: self.clone(), cause: cause.into(), help: help.into() }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.file)?;
        self.line.map_or(Ok(()), |line| write!(f, ":{line}"))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Problem {
    place: Place,
    cause: String,
    help: String,
}

impl Problem {
    /// As a warning about something that is left out.
    pub(crate) fn skipped(self) -> Self {
        Self { cause: format!("skipped: {}", self.cause), ..self }
    }

    pub(crate) fn one_line(&self) -> String {
        format!("{}: {}; {}", self.place, self.cause, self.help)
    }
}

/// The first of many alike stands for all.
pub(crate) fn first_of(alike: impl IntoIterator<Item = Problem>) -> Option<Problem> {
    let mut alike = alike.into_iter();
    let first = alike.next()?;
    Some(match alike.count() {
        0 => first,
        more => Problem { cause: format!("{} (and {more} more like it)", first.cause), ..first },
    })
}

/// Everything that keeps a world or a map from loading, by file and line. Never empty.
pub struct Problems {
    problems: Vec<Problem>,
    /// A file or a map object that is not read is often why something is unknown.
    ignored: Vec<Problem>,
}

impl fmt::Display for Problems {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Problem { place, cause, help } in self.problems.iter().take(MAX_SHOWN) {
            writeln!(f, "{place}: {cause}\n  help: {help}")?;
        }
        for warning in self.ignored.iter().take(MAX_SHOWN) {
            writeln!(f, "warning: {}", warning.one_line())?;
        }
        match self.problems.len() {
            1 => write!(f, "1 problem"),
            count @ ..=MAX_SHOWN => write!(f, "{count} problems"),
            count => write!(f, "{count} problems, of which the first {MAX_SHOWN} are shown"),
        }
    }
}

/// As `Display`, because this is what a failed `unwrap` or `main` prints.
impl fmt::Debug for Problems {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Problems {}

/// Collects problems and warnings from readers that only share it.
#[derive(Default)]
pub(crate) struct Report {
    problems: RefCell<Vec<Problem>>,
    warnings: RefCell<Vec<Problem>>,
    ignored: RefCell<Vec<Problem>>,
    has_gaps: Cell<bool>,
}

impl Report {
    pub(crate) fn add(&self, problem: Problem) {
        self.problems.borrow_mut().push(problem);
    }

    pub(crate) fn warn(&self, warning: Problem) {
        self.warnings.borrow_mut().push(warning);
    }

    /// Of what is not read as it is meant. This is also shown beside problems.
    pub(crate) fn warn_of_ignored(&self, warning: Problem) {
        self.ignored.borrow_mut().push(warning);
    }

    pub(crate) fn keep<T>(&self, result: Result<T, Problem>) -> Option<T> {
        result.map_err(|problem| self.add(problem)).ok()
    }

    /// Takes over the problems of map objects that are left out, as warnings.
    pub(crate) fn warn_of_skipped(&self, skipped: Self) {
        self.warnings.borrow_mut().extend(skipped.warnings.into_inner());
        self.ignored.borrow_mut().extend(skipped.ignored.into_inner());
        for problem in skipped.problems.into_inner() {
            self.warn(problem.skipped());
        }
    }

    pub(crate) fn is_clean(&self) -> bool {
        self.problems.borrow().is_empty()
    }

    /// Notes that a file, a zone or a spawn was left out because of a problem.
    pub(crate) fn note_gap(&self) {
        self.has_gaps.set(true);
    }

    /// With gaps, "this is nowhere in the world" would only echo an earlier problem.
    pub(crate) fn has_gaps(&self) -> bool {
        self.has_gaps.get()
    }

    /// The value with its warnings. Whoever passes `None` has reported why.
    pub(crate) fn finish<T>(self, value: Option<T>) -> Result<(T, Vec<String>), Problems> {
        let in_order = |list: RefCell<Vec<Problem>>| {
            let mut list = list.into_inner();
            sort_by(&mut list, Ord::cmp);
            list.dedup();
            list
        };
        let (problems, ignored) = (in_order(self.problems), in_order(self.ignored));
        let Some(value) = value.filter(|_| problems.is_empty()) else {
            return Err(Problems { problems, ignored });
        };
        let warnings = in_order(self.warnings);
        Ok((value, warnings.iter().chain(&ignored).map(Problem::one_line).collect()))
    }
}

/// A user's text in backticks, cut short and with control characters escaped.
pub(crate) fn quoted(text: &str) -> String {
    let show = |c: char| if c.is_control() { c.escape_default().to_string() } else { c.into() };
    let shown: String = text.chars().take(MAX_QUOTED_CHARS).map(show).collect();
    let cut = if text.chars().nth(MAX_QUOTED_CHARS).is_some() { "..." } else { "" };
    format!("`{shown}{cut}`")
}

/// The choice that `wrong` is most likely a slip for: a near spelling, or one with a word more or
/// less, such as `cooldown_seconds` for `cooldown`.
pub(crate) fn nearest<'a>(wrong: &str, choices: &[&'a str]) -> Option<&'a str> {
    let wrong = wrong.chars().take(MAX_QUOTED_CHARS).collect::<String>().to_lowercase();
    let stem = wrong.strip_suffix("_ticks").or(wrong.strip_suffix("_ms")).unwrap_or(&wrong);
    let score = |choice: &'a str| {
        let lower = choice.to_lowercase();
        let edits = strsim::osa_distance(&wrong, &lower);
        let is_near = edits <= (wrong.len() / 3).max(1);
        let overlaps =
            stem.len().min(lower.len()) >= 4 && (lower.contains(stem) || stem.contains(&lower));
        (is_near || overlaps).then_some((edits, choice))
    };
    choices.iter().copied().filter_map(score).min().map(|(_, choice)| choice)
}

pub(crate) fn did_you_mean(wrong: &str, choices: &[&str]) -> Option<String> {
    nearest(wrong, choices).map(|choice| format!("did you mean `{choice}`?"))
}

pub(crate) fn suggest(wrong: &str, choices: &[&str]) -> Option<String> {
    let can_list = (1..=MAX_CHOICES_LISTED).contains(&choices.len());
    did_you_mean(wrong, choices)
        .or_else(|| can_list.then(|| format!("use one of `{}`", choices.join("`, `"))))
}
