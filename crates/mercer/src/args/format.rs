//! The flags that say how a data file is written, where its content does not.

use clap::value_parser;
use mercer_io::table::{Dialect, Expected, Quote};
use mercer_table::{Conventions, DateOrder, Decimal};

use super::values::flag;

#[derive(clap::Args)]
#[command(next_help_heading = "File format, found from the content by default")]
pub(crate) struct FormatArgs {
    /// The character between a table's cells, or `tab`, `space` or a doubled one such as `::`
    #[arg(long, visible_alias = "delimiter", value_name = "CHAR", value_parser = separator)]
    separator: Option<Separator>,

    /// What quotes a cell [default: as in the model's training; or double, but quotes around whole rows are an error]
    #[arg(long, value_name = "QUOTE")]
    quote: Option<QuoteFlag>,

    /// A workbook's sheet, by name or by number from 1 [default: the first]
    #[arg(long, value_name = "SHEET")]
    sheet: Option<String>,

    /// The first row names the columns
    #[arg(long)]
    header: bool,

    /// The first row is data
    #[arg(long, conflicts_with = "header")]
    no_header: bool,

    /// Lines to pass over, above the table
    #[arg(long, value_name = "N")]
    skip: Option<usize>,

    /// The text's encoding, such as windows-1252 or shift_jis [default: utf-8]
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,

    /// The decimal mark
    #[arg(long, value_name = "MARK")]
    decimal: Option<DecimalFlag>,

    /// How to read 01/02/2024
    #[arg(long, value_name = "ORDER")]
    date_order: Option<OrderFlag>,

    /// The words for a missing value, in place of NA, ? and the like; repeat it, or use commas
    #[arg(long, value_name = "TEXT", value_delimiter = ',', allow_hyphen_values = true)]
    missing: Option<Vec<String>>,

    /// The LIBSVM index of an array's first column, where a model trained on one meets the other
    #[arg(long, value_name = "0|1", value_parser = value_parser!(u8).range(0..=1))]
    pub(crate) first_index: Option<u8>,
}

#[derive(Clone, Copy)]
struct Separator {
    byte: u8,
    is_doubled: bool,
}

flag!(QuoteFlag for Quote:
    /// Quotes are plain text
    None,
    /// Double quotes, whatever lies between them
    #[value(alias = "\"")]
    Double
);
flag!(DecimalFlag for Decimal: #[value(alias = ".")] Point, #[value(alias = ",")] Comma);
flag!(OrderFlag for DateOrder: Dmy => DayFirst, Mdy => MonthFirst);

fn separator(text: &str) -> Result<Separator, &'static str> {
    let (byte, is_doubled) = match *text.as_bytes() {
        [b't', b'a', b'b'] | [b'\\', b't'] => (b'\t', false),
        [b's', b'p', b'a', b'c', b'e'] => (b' ', false),
        [byte] if !b"\"\r\n".contains(&byte) => (byte, false),
        [byte, again] if byte == again && byte.is_ascii_punctuation() && byte != b'"' => {
            (byte, true)
        }
        _ => return Err("give one ASCII character, `tab`, `space` or a doubled one such as `::`"),
    };
    Ok(Separator { byte, is_doubled })
}

impl FormatArgs {
    pub(crate) fn dialect(&self, expected: Expected) -> Dialect {
        Dialect {
            separator: self.separator.map(|separator| separator.byte),
            likely_separator: None,
            is_doubled: self.separator.is_some_and(|separator| separator.is_doubled),
            quote: self.quote.map(Into::into),
            header: (self.header || self.no_header).then_some(self.header),
            skip: self.skip,
            encoding: self.encoding.clone(),
            sheet: self.sheet.clone(),
            expected,
        }
    }

    pub(crate) fn conventions(&self) -> Conventions {
        Conventions {
            missing: self.missing.clone(),
            decimal: self.decimal.map(Into::into),
            date_order: self.date_order.map(Into::into),
        }
    }
}
