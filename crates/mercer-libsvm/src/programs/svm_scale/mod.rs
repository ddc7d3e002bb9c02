//! `svm-scale`. Its output, its range files and its warnings are the original's, byte for byte.

mod range_file;
mod ranges;
mod rows;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use mercer_store::{Refusal, Standard};

use self::range_file::RangeFile;
use self::ranges::{Ranges, Span};
use super::examples::Examples;
use super::program::{Console, Program};
use super::{flags, output};
use crate::Error;

/// `svm-scale`.
pub const SVM_SCALE: Program = Program {
    help: "\
Usage: svm-scale [options] data_filename
Prints the data with each feature mapped onto one interval. This is Mercer's version of the program.
  -l LOWER        the interval's lower end (-1); 0 keeps sparse, non-negative data sparse
  -u UPPER        its upper end (1)
  -y LOWER UPPER  also map the labels, onto this interval
  -s FILE         save the mapping
  -r FILE         apply a saved mapping
",
    work,
};

struct Options {
    onto: Span,
    labels_onto: Option<Span>,
    save: Option<PathBuf>,
    restore: Option<PathBuf>,
    data: PathBuf,
}

impl Options {
    fn of(args: &[OsString]) -> Result<Self, Error> {
        let (flags, files) = flags::split_with(args, |letter| if letter == 'y' { 2 } else { 1 })?;
        let (mut onto, mut label_ends) = (Span { min: -1.0, max: 1.0 }, Vec::new());
        let (mut save, mut restore) = (None, None);
        for flag in flags {
            match flag.letter {
                'l' => onto.min = flag.number()?,
                'u' => onto.max = flag.number()?,
                'y' => label_ends.push(flag.number()?),
                's' => save = Some(flag.path()),
                'r' => restore = Some(flag.path()),
                _ => return Err(flag.unknown()),
            }
        }
        let labels_onto = label_ends.last_chunk().map(|&[min, max]| Span { min, max });
        if labels_onto.iter().chain([&onto]).any(|span| span.min >= span.max) {
            return Err(Error::failed("the lower end of an interval must be below its upper end"));
        } else if save.is_some() && restore.is_some() {
            return Err(Error::failed("give -s or -r, but not both"));
        }
        let [data] = files.try_into().map_err(|_| Error::Usage(String::new()))?;
        Ok(Self { onto, labels_onto, save, restore, data })
    }
}

fn work(args: &[OsString], console: &mut Console<'_>) -> Result<(), Error> {
    let options = Options::of(args)?;
    let inputs: Vec<&Path> =
        options.restore.iter().chain([&options.data]).map(|it| &**it).collect();
    if Standard::Output.is_among(&inputs) {
        return Err(Error::failed(format_args!("standard output: {}", Refusal::IsInput)));
    }
    let output = options.save.as_deref().map(|path| output::check(path, &inputs)).transpose()?;
    let read = |path| output::read_file(path, RangeFile::read);
    let saved = options.restore.as_deref().map(read).transpose()?;
    let data = Examples::of(mercer_io::read_keeping_zeros(&options.data), &options.data)?;
    if data.has_index_zero {
        let warning = "minimal feature index is 0, but indices should start from 1";
        writeln!(console.err, "WARNING: {warning}")?;
    }

    let saved_indices = saved.iter().flat_map(|file| &file.features).map(|it| it.0).collect();
    let mut ranges = Ranges::of(&data, saved_indices, options.onto, options.labels_onto);
    if let Some((saved, path)) = saved.zip(options.restore) {
        for index in saved.restore(&mut ranges) {
            let (data, path) = (options.data.display(), path.display());
            writeln!(
                console.err,
                "WARNING: feature index {index} appeared in file {data} was not seen in the \
                 scaling factor file {path}. The feature is scaled to 0."
            )?;
        }
    }
    if let Some(output) = output {
        output::write_file(&output, console, |sink| range_file::write(&ranges, sink))?;
        if data.has_index_zero {
            let warning = "scaling factors with indices smaller than 1 are not stored to the file";
            writeln!(console.err, "WARNING: {warning} {}.", output.path().display())?;
        }
    }

    let (before, after) = (data.x.view().stored(), rows::write(&data, &ranges, console.out)?);
    if after > before {
        writeln!(
            console.err,
            "WARNING: original #nonzeros {before}\n       > new      #nonzeros {after}\n\
             If feature values are non-negative and sparse, use -l 0 rather than the default -l -1"
        )?;
    }
    Ok(())
}
