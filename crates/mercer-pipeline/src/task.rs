//! Classes or regression? The labels usually say; where they do not, the user must.

use std::collections::HashSet;
use std::fmt;

use mercer_data::{ClassNames, Labels, parse_number};
use mercer_linalg::sort;
use serde::Serialize;

use crate::Error;

/// What a model predicts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Task {
    /// One of the labels.
    Classify,
    /// A number.
    Regress,
    /// Outlier detection: whether a row is like the training rows, whose labels play no part.
    OneClass,
}

impl fmt::Display for Task {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Classify => "classification",
            Self::Regress => "regression",
            Self::OneClass => "one-class learning",
        })
    }
}

/// What the labels showed, that decided the task.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TaskReason {
    /// They are text: classes.
    Text,
    /// Some are fractions: regression.
    Fractions,
    /// They are a few whole numbers: classes.
    FewValues,
    /// They count up from 0 or 1, and none is rare: classes.
    Codes,
    /// They are many scattered whole numbers: regression.
    ScatteredValues,
    /// They are a few fractions, of which two differ only by a final zero: classes.
    Versions,
}

impl TaskReason {
    /// The task that it points to.
    pub fn task(self) -> Task {
        match self {
            Self::Text | Self::FewValues | Self::Codes | Self::Versions => Task::Classify,
            Self::Fractions | Self::ScatteredValues => Task::Regress,
        }
    }

    pub(crate) fn of(labels: &Labels, rows: &[usize]) -> Result<Self, Error> {
        if labels.are_names() {
            return Ok(Self::Text);
        }
        let (mut numbers, mut text_rows) = (Vec::new(), Vec::new());
        for &row in rows {
            match parse_number(labels.get(row)) {
                Some(number) => numbers.push(number),
                None => text_rows.push(row),
            }
        }
        let has_fractions = numbers.iter().any(|number| number.fract() != 0.0);
        // Text among nothing but numbers is more likely a typo or a heading than a class.
        let is_stray =
            |count| numbers.len() >= 19 * count || (has_fractions && numbers.len() > count);
        match text_rows[..] {
            [row, ..] if is_stray(text_rows.len()) => {
                Err(Error::StrayText { row, label: labels.get(row).into() })
            }
            [_, ..] => Ok(Self::Text),
            [] if has_fractions && are_versions(labels) => Ok(Self::Versions),
            [] if has_fractions => Ok(Self::Fractions),
            [] => Self::of_whole_numbers(numbers),
        }
    }

    fn of_whole_numbers(mut numbers: Vec<f64>) -> Result<Self, Error> {
        sort::values(&mut numbers);
        let counts = numbers.chunk_by(|a, b| a == b).map(<[f64]>::len);
        let (rows, distinct) = (numbers.len(), counts.clone().count());
        let (Some(rarest), Some(commonest)) = (counts.clone().min(), counts.max()) else {
            return Err(Error::NoRows);
        };
        let span = numbers[rows - 1] - numbers[0] + 1.0;
        let is_consecutive = span == distinct as f64;
        let counts_up = is_consecutive && matches!(numbers[0], 0.0 | 1.0);

        if distinct <= 2 || (distinct <= 10 && (is_consecutive || rows >= 2 * distinct)) {
            Ok(Self::FewValues)
        } else if counts_up && rarest >= 3 && commonest <= 30 * rarest {
            // An amount thins out toward its extremes, which leaves some value rare.
            Ok(Self::Codes)
        } else if !is_consecutive && (rows < 3 * distinct || (distinct > 100 && rarest <= 2)) {
            Ok(Self::ScatteredValues)
        } else {
            Err(Error::UnclearTask { distinct })
        }
    }
}

/// Whether the labels are few, and tell 1.1 from 1.10.
fn are_versions(labels: &Labels) -> bool {
    let mut distinct = HashSet::new();
    let are_few = labels.iter().all(|label| !distinct.insert(label) || distinct.len() <= 20);
    let are_equal = |pair: &[String]| {
        pair.iter().all(|name| name.contains('.'))
            && parse_number(&pair[0]) == parse_number(&pair[1])
    };
    are_few && ClassNames::of(labels).0.names().windows(2).any(are_equal)
}

impl fmt::Display for TaskReason {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Text => "the labels are text",
            Self::Fractions => "the labels have fractions",
            Self::FewValues => "the labels are a few whole numbers",
            Self::Codes => "the labels count up, and none is rare",
            Self::Versions => "the labels tell final zeros apart, as versions do",
            Self::ScatteredValues => "the labels are many scattered numbers",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn task<T: ToString>(labels: impl IntoIterator<Item = T>) -> Result<Task, Error> {
        let labels: Labels = labels.into_iter().map(|label| label.to_string()).collect();
        TaskReason::of(&labels, &Vec::from_iter(0..labels.len())).map(TaskReason::task)
    }

    #[test]
    fn text_and_codes_are_classes() {
        assert_eq!(task(["a", "7", "b"]).unwrap(), Task::Classify);
        assert_eq!(task(["-1.0", "+1"]).unwrap(), Task::Classify);
        assert_eq!(task(["1.1", "1.10", "1.2"]).unwrap(), Task::Classify);
        assert_eq!(task([-1, 0, 1]).unwrap(), Task::Classify);
        assert_eq!(task((0..2000).map(|row| 1 + row % 105)).unwrap(), Task::Classify);
    }

    #[test]
    fn fractions_and_prices_are_regression() {
        assert_eq!(task([1.0, 2.5, 1.0]).unwrap(), Task::Regress);
        assert_eq!(task([150, 230, 410, 199]).unwrap(), Task::Regress);
        assert_eq!(task((0..5000).map(|row| 100 * (5_000 / (row + 1)))).unwrap(), Task::Regress);
    }

    #[test]
    fn counts_ages_and_row_numbers_are_unclear() {
        let bell = (0..225).map(|row| 1 + row / 15 + row % 15);
        assert!(matches!(task(bell), Err(Error::UnclearTask { distinct: 29 })));
        assert!(matches!(task((0..600).map(|row| 18 + row % 60)), Err(Error::UnclearTask { .. })));
        assert!(matches!(task(1..500), Err(Error::UnclearTask { .. })));
    }

    #[test]
    fn a_typo_among_numbers_is_not_a_class() {
        assert_eq!(task(["1.5", "4O", "2.5"]).unwrap_err().row(), Some(1));
        let with_heading = ["label"].into_iter().chain(["0", "1"].repeat(10));
        assert_eq!(task(with_heading).unwrap_err().row(), Some(0));
    }
}
