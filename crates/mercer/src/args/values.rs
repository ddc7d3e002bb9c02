//! Parsers for the values of flags. None lets a NaN through.

use std::time::Duration;

use mercer_pipeline::Intercept;

/// Declares the values of a flag. Each stands for the library's value of its name, or of another.
macro_rules! flag {
    ($flag:ident for $type:ident: $($(#[$help:meta])* $value:ident $(=> $other:ident)?),*) => {
        #[derive(Clone, Copy, clap::ValueEnum)]
        enum $flag { $($(#[$help])* $value),* }

        impl From<$flag> for $type {
            fn from(flag: $flag) -> Self {
                match flag { $($flag::$value => flag!(@first $($other)? $value)),* }
            }
        }
    };
    (@first $name:ident $($unused:ident)?) => { Self::$name };
}
pub(super) use flag;

fn number(text: &str, is_allowed: fn(f64) -> bool, wanted: &str) -> Result<f64, String> {
    text.parse().ok().filter(|&value| is_allowed(value)).ok_or_else(|| format!("give {wanted}"))
}

pub(super) fn finite(text: &str) -> Result<f64, String> {
    number(text, f64::is_finite, "a finite number")
}

pub(super) fn positive(text: &str) -> Result<f64, String> {
    number(text, |value| value > 0.0 && value.is_finite(), "a finite number above 0")
}

pub(super) fn non_negative(text: &str) -> Result<f64, String> {
    number(text, |value| value >= 0.0 && value.is_finite(), "a finite number of at least 0")
}

pub(super) fn cost(text: &str) -> Result<f64, String> {
    number(text, |value| value > 0.0, "a number above 0, or inf")
}

pub(super) fn fraction(text: &str) -> Result<f64, String> {
    number(text, |value| value > 0.0 && value < 1.0, "a number between 0 and 1, such as 0.2")
}

pub(super) fn fraction_or_none(text: &str) -> Result<f64, String> {
    number(text, |value| (0.0..1.0).contains(&value), "a number below 1, such as 0.2, or 0")
}

pub(super) fn probability(text: &str) -> Result<f64, String> {
    number(text, |value| (0.0..=1.0).contains(&value), "a number from 0 to 1")
}

pub(super) fn share(text: &str) -> Result<f64, String> {
    number(text, |value| value > 0.0 && value <= 1.0, "a number above 0 and at most 1")
}

pub(super) fn count(text: &str) -> Result<usize, String> {
    let count = text.trim().parse().ok().filter(|&count| count > 0);
    count.ok_or_else(|| "give a whole number above 0".into())
}

pub(super) fn folds(text: &str) -> Result<usize, String> {
    count(text).ok().filter(|&folds| folds > 1).ok_or_else(|| "give a whole number above 1".into())
}

pub(super) fn intercept(text: &str) -> Result<Intercept, String> {
    match text {
        "none" => Ok(Intercept::None),
        "free" => Ok(Intercept::Free),
        _ => positive(text).map(Intercept::Penalised).map_err(|give| give + ", `free` or `none`"),
    }
}

pub(super) fn bytes(text: &str) -> Result<usize, String> {
    let bytes = parse_size::parse_size(text).ok().and_then(|bytes| usize::try_from(bytes).ok());
    bytes.ok_or_else(|| "give a size such as 500MB or 2GiB".into())
}

pub(super) fn duration(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let duration = seconds.or_else(|| humantime::parse_duration(text).ok());
    duration.ok_or_else(|| "give a time such as 90s, 5m or 2h".into())
}

#[derive(Clone, PartialEq)]
pub(super) enum ClassWeight {
    Balanced,
    Label(String, f64),
}

pub(super) fn class_weight(text: &str) -> Result<ClassWeight, String> {
    match text.rsplit_once('=') {
        Some((label, weight)) => Ok(ClassWeight::Label(label.into(), positive(weight)?)),
        None if text == "balanced" => Ok(ClassWeight::Balanced),
        None => Err("give `balanced`, or LABEL=WEIGHT".into()),
    }
}
