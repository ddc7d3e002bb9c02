//! The originals' command lines: flags, then files.
//!
//! A flag is known by its first letter alone, and its value is the next argument. Where C would
//! silently read a mistyped number as 0, this refuses it.

use std::ffi::OsString;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use super::program::Console;
use crate::Error;

/// `-w+1 5` has the letter `w`, the suffix `+1` and the value `5`.
#[derive(Clone, Debug)]
pub(crate) struct Flag {
    pub(crate) letter: char,
    suffix: String,
    value: OsString,
}

/// Splits arguments into flags and files. The letters in `switches` take no value.
pub(crate) fn split(args: &[OsString], switches: &str) -> Result<(Vec<Flag>, Vec<PathBuf>), Error> {
    split_with(args, |letter| usize::from(!switches.contains(letter)))
}

/// The same, given how many values each letter takes. Each value makes a flag of its own.
pub(crate) fn split_with(
    args: &[OsString],
    values_of: impl Fn(char) -> usize,
) -> Result<(Vec<Flag>, Vec<PathBuf>), Error> {
    let (mut flags, mut args) = (Vec::new(), args.iter().peekable());
    let is_flag = |arg: &&OsString| matches!(arg.as_encoded_bytes(), [b'-', _, ..]);
    while let Some(word) = args.next_if(is_flag).map(|arg| arg.to_string_lossy()) {
        if word == "--help" {
            return Err(Error::Usage(String::new()));
        }
        let mut name = word.chars().skip(1);
        let letter = name.next().unwrap_or_default();
        let bare = Flag { letter, suffix: name.collect(), value: OsString::new() };
        for _ in 0..values_of(letter) {
            let value = args.next().ok_or_else(|| Error::Usage(format!("{word} lacks a value")))?;
            flags.push(Flag { value: value.clone(), ..bare.clone() });
        }
        flags.extend((values_of(letter) == 0).then_some(bare));
    }
    Ok((flags, args.map(PathBuf::from).collect()))
}

impl Flag {
    /// The value as a number, which may be infinite but is not NaN.
    pub(crate) fn number(&self) -> Result<f64, Error> {
        let number = self.value.to_str().and_then(|text| text.trim().parse::<f64>().ok());
        number.filter(|number| !number.is_nan()).ok_or_else(|| self.wants("a number"))
    }

    pub(crate) fn integer(&self) -> Result<i32, Error> {
        self.value.to_str().and_then(whole_part).ok_or_else(|| self.wants("a whole number"))
    }

    /// The value as a whole number in `range`, which messages call `wanted`.
    pub(crate) fn within(&self, range: RangeInclusive<i32>, wanted: &str) -> Result<usize, Error> {
        let number = self.integer()?;
        if range.contains(&number) { Ok(number as usize) } else { Err(self.wants(wanted)) }
    }

    pub(crate) fn path(&self) -> PathBuf {
        self.value.clone().into()
    }

    /// The label in `-wLABEL`. With none it is 0, as in C.
    pub(crate) fn label(&self) -> Result<i32, Error> {
        let label = if self.suffix.is_empty() { Some(0) } else { whole_part(&self.suffix) };
        label.ok_or_else(|| {
            Error::Usage(format!("{} must end in a label, as -w1 does", self.name()))
        })
    }

    pub(crate) fn unknown(&self) -> Error {
        Error::Usage(format!("unknown option {}", self.name()))
    }

    /// The error for a value that is not `wanted`.
    pub(crate) fn wants(&self, wanted: &str) -> Error {
        Error::Usage(format!("{} must be {wanted}, not {:?}", self.name(), self.value))
    }

    fn name(&self) -> String {
        format!("-{}{}", self.letter, self.suffix)
    }
}

/// Scripts pass `3.0` for 3, and C reads up to the point.
fn whole_part(text: &str) -> Option<i32> {
    let (whole, fraction) = text.trim().split_once('.').unwrap_or((text.trim(), ""));
    whole.parse().ok().filter(|_| fraction.bytes().all(|byte| byte.is_ascii_digit()))
}

/// Fails with the message of the first fault that holds.
pub(crate) fn refuse_any(faults: &[(bool, &str)]) -> Result<(), Error> {
    faults.iter().find(|fault| fault.0).map_or(Ok(()), |fault| Err(Error::failed(fault.1)))
}

/// The originals ignore what follows their files, though it is most often a misplaced flag.
pub(crate) fn warn_of_extra(extra: &[PathBuf], console: &mut Console<'_>) -> Result<(), Error> {
    if let Some(first) = extra.first() {
        writeln!(console.err, "WARNING: {first:?} is ignored; flags go before the files")?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(line: &str) -> Result<(Vec<Flag>, Vec<PathBuf>), Error> {
        split(&line.split(' ').map(OsString::from).collect::<Vec<_>>(), "q")
    }

    #[test]
    fn flags_end_at_the_first_file() {
        let (flags, files) = parsed("-q -w-1 2.5 -r -1 -degree 3.0 data -c").unwrap();
        assert_eq!(flags.iter().map(|flag| flag.letter).collect::<String>(), "qwrd");
        assert_eq!((flags[1].label().unwrap(), flags[1].number().unwrap()), (-1, 2.5));
        assert_eq!((flags[2].number().unwrap(), flags[3].integer().unwrap()), (-1.0, 3));
        assert_eq!(files, ["data", "-c"].map(PathBuf::from));
    }

    #[test]
    fn a_mistyped_number_is_not_read_as_zero() {
        let (flags, _) = parsed("-c 1,5 -g nan -d 1e1 -wx 1").unwrap();
        assert!(flags[0].number().is_err() && flags[1].number().is_err());
        assert!(flags[2].integer().is_err() && flags[3].label().is_err());
        assert!(parsed("-c").is_err());
    }
}
