//! The flag that would help, for each fault in a user's data.

use mercer_io::Cause;
use mercer_pipeline::Error::*;
use mercer_table::{Error as TableError, Fault};

pub(crate) fn advice(error: &mercer_pipeline::Error, is_training: bool) -> &'static str {
    match error {
        UnclearTask { .. } => "; say which with --task classify or --task regress",
        StrayText { .. } => "; correct it, or make it a class with --task classify",
        IndexZero => "; if the file counts from 0, give --first-index 0",
        Table(TableError::Cell { fault, .. }) => match fault {
            Fault::NotANumber | Fault::NotADate | Fault::NotADuration if is_training => {
                "; correct it, list it in --missing, or make the column --categorical"
            }
            Fault::NotANumber | Fault::NotADate | Fault::NotADuration => {
                "; correct it, or list it in --missing"
            }
            Fault::NoPercent | Fault::Percent | Fault::OtherCurrency if is_training => {
                "; write the column in one unit, or leave it out with --ignore"
            }
            Fault::NoPercent | Fault::Percent | Fault::OtherCurrency => {
                "; write the column in the unit of the training data"
            }
            Fault::UnclearCode => "; store the column as text",
            Fault::UnclearDecimal => {
                "; say which mark is the decimal with --decimal comma or point"
            }
            Fault::UnclearOrder => "; say which with --date-order dmy or --date-order mdy",
            _ => "",
        },
        Table(TableError::UnclearSeparator) => "; add a header, or give --separator",
        Table(TableError::ManyCategories(_)) => "; leave it out with --ignore",
        Table(TableError::NoFeatures(_)) => "; --numeric, --categorical and --text keep a column",
        _ => "",
    }
}

pub(crate) fn reading_advice(cause: &Cause) -> &'static str {
    match cause {
        Cause::NotUtf8 => "; save it as UTF-8, or name its encoding, as in --encoding windows-1252",
        Cause::OpenQuote | Cause::StrayQuote { .. } | Cause::QuotedSeparator { .. } => {
            "; if this file's quotes are plain text, give --quote none"
        }
        Cause::QuotedRows { .. } => {
            "; give --quote none if they are rows, or --quote double if they are one cell"
        }
        _ => "",
    }
}
