//! A file of captions, as people save one. The column of names is the one that names the images,
//! so the order of the columns, and a header, make no difference.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use mercer_io::table::{Dialect, Expected, Quote, Table};
use mercer_io::{Cause, Opened};
use mercer_linalg::sort;

use super::{ImageIndex, words};
use crate::Error;

/// How a header may begin the name of a column of captions.
const HEADINGS: [&str; 5] = ["caption", "comment", "description", "sentence", "text"];

/// An image, and what people have said of it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Example {
    pub image: PathBuf,
    pub captions: Vec<String>,
}

/// What a file of captions holds.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Examples {
    /// In the order of the images' paths.
    pub captioned: Vec<Example>,
    /// Images that it names with no caption, as a list of names does all its own.
    pub uncaptioned: Vec<PathBuf>,
    /// Names that no image has.
    pub missing: Vec<String>,
}

impl Examples {
    /// Reads a table with an image's name in each row, and any captions of it.
    pub fn read(file: impl AsRef<Path>, index: &ImageIndex) -> Result<Self, Error> {
        Self::read_sheet(file, None, index)
    }

    /// The same, from this `sheet` if the file is a workbook.
    pub fn read_sheet(
        file: impl AsRef<Path>,
        sheet: Option<&str>,
        index: &ImageIndex,
    ) -> Result<Self, Error> {
        let file = file.as_ref();
        let table = read_table(file, sheet)?;
        let mut columns: Vec<Vec<_>> =
            table.columns().iter().map(|it| it.iter().collect()).collect();
        if let [lines] = &columns[..] {
            // A name alone, or with its caption after a space.
            let split =
                |&line: &&'_ str| index.find(line).is_empty().then(|| line.find(' ')).flatten();
            let halves = lines.iter().map(|line| line.split_at(split(line).unwrap_or(line.len())));
            columns = <[_; 2]>::from(halves.unzip::<_, _, Vec<_>, Vec<_>>()).into();
        }
        let names = columns
            .remove(name_column(&columns, index).map_err(|cause| Error::in_file(file, cause))?);
        // A header, or a title, is what comes before the first row that names an image.
        let is_name =
            |name: &&str| !index.find(name).is_empty() || ImageIndex::is_like_a_name(name);
        let start = names.iter().position(is_name).unwrap_or(0);
        let captions = caption_columns(columns, start);

        let (mut found, mut missing) = (BTreeMap::<_, Vec<_>>::new(), BTreeSet::new());
        for (row, name) in names.into_iter().enumerate().skip(start) {
            let own = captions.iter().map(|column| column[row].trim());
            let own = own.filter(|it| !words(it).is_empty());
            match index.find(name) {
                [] => drop(missing.insert(ImageIndex::without_number(name).to_owned())),
                [image] => found.entry(image.clone()).or_default().extend(own.map(String::from)),
                [one, other, ..] => {
                    let cause = format!("{name:?} may be {} or {}", one.display(), other.display());
                    return Err(Error::in_file(file, format!("{}: {cause}", table.places.of(row))));
                }
            }
        }
        let all = found.into_iter().map(|(image, captions)| Example { image, captions });
        let (uncaptioned, captioned): (Vec<_>, _) = all.partition(|it| it.captions.is_empty());
        let uncaptioned = uncaptioned.into_iter().map(|example| example.image).collect();
        Ok(Self { captioned, uncaptioned, missing: missing.into_iter().collect() })
    }

    /// Takes out every image that `part` names, and returns `part` with the captions from here
    /// for those that it names alone.
    pub fn split_off(&mut self, mut part: Self) -> Self {
        let own: BTreeSet<_> = part.captioned.iter().map(|example| example.image.clone()).collect();
        let mut listed = BTreeSet::from_iter(part.uncaptioned);
        self.captioned.retain(|example| !own.contains(&example.image));
        part.captioned
            .extend(self.captioned.extract_if(.., |example| listed.remove(&example.image)));
        sort::by(&mut part.captioned, |one, other| one.image.cmp(&other.image));
        Self { uncaptioned: listed.into_iter().collect(), ..part }
    }
}

fn read_table(path: &Path, sheet: Option<&str>) -> Result<Table, Error> {
    let (bytes, name) =
        (fs::read(path).map_err(|cause| Error::in_file(path, cause))?, path.to_string_lossy());
    let open = |dialect: &Dialect| match mercer_io::open_from(&bytes[..], &name, dialect)? {
        Opened::Table(reader) => Ok(reader),
        Opened::Matrix(_) => Err(Error::in_file(path, "it is not a table")),
    };
    let read = |skip, quote| {
        let (header, sheet, expected) = (Some(false), sheet.map(Into::into), Expected::NoHeader);
        let dialect = Dialect { skip, quote, header, sheet, expected, ..Dialect::default() };
        let mut reader = open(&dialect)?;
        // Spaces lie between a caption's words, and not between cells.
        if reader.read_batch(0)?.separator == Some(' ') {
            reader = open(&Dialect { separator: Some(b'\t'), ..dialect })?;
        }
        Ok(reader.read_all()?)
    };
    // From the first line if that can be, since a row with few captions looks like a title.
    let read = |quote| read(Some(0), quote).or_else(|_: Error| read(None, quote));
    match read(None) {
        // A caption is one line, so a quote that runs past its end is part of it.
        Err(Error::Read(mercer_io::Error {
            cause: Cause::OpenQuote | Cause::StrayQuote { .. } | Cause::QuotedRows { .. },
            ..
        })) => read(Some(Quote::None)),
        table => table,
    }
}

/// The column that names the most images. Names with extensions come first, since a column of
/// row numbers would also name `1.jpg` and `2.jpg`.
fn name_column(columns: &[Vec<&str>], index: &ImageIndex) -> Result<usize, String> {
    let score = |cells: &Vec<&str>| {
        let named = cells.iter().filter(|cell| !index.find(cell).is_empty());
        let is_heading = |name: &&str| cells[0].to_lowercase().contains(name);
        let is_headed = ["image", "file", "photo", "picture"].iter().any(is_heading);
        let is_sure = named.clone().any(|cell| ImageIndex::is_like_a_name(cell));
        Some(named.count()).filter(|&count| count > 0).map(|count| (is_sure, is_headed, count))
    };
    let scores: Vec<_> = columns.iter().map(score).collect();
    let best = scores.iter().flatten().max().ok_or_else(|| {
        format!("none of its columns has the name of an image in {}", index.folder.display())
    })?;
    let mut equals = (0..columns.len()).filter(|&column| scores[column] == Some(*best));
    let first = equals.next().unwrap_or(0);
    let differs = |&other: &usize| {
        columns[first].iter().zip(&columns[other]).any(|(a, b)| index.find(a) != index.find(b))
    };
    let Some(other) = equals.find(differs) else { return Ok(first) };
    Err(format!("columns {} and {} both name images; keep one", first + 1, other + 1))
}

/// The column with the most words in a cell, and any with over half as many, among those that the header calls
/// captions if it does. Numbers, file names and addresses are no words.
fn caption_columns(mut columns: Vec<Vec<&str>>, start: usize) -> Vec<Vec<&str>> {
    let length = |column: &Vec<&str>| {
        let cells = column[start..].iter().filter(|cell| !cell.is_empty()).take(1000);
        let prose =
            cells.clone().filter(|cell| !cell.contains("://") && !ImageIndex::is_like_a_name(cell));
        let words =
            prose.flat_map(|cell| words(cell)).filter(|word| !word.contains(char::is_numeric));
        words.count() as f64 / cells.count().max(1) as f64
    };
    let is_headed = |column: &Vec<&str>| {
        let heading = column[..start].last().map(|it| it.to_lowercase()).unwrap_or_default();
        HEADINGS.iter().any(|name| heading.starts_with(name))
    };
    columns.retain(|column| length(column) > 0.0);
    if columns.iter().any(is_headed) {
        columns.retain(is_headed);
    } else {
        let most = columns.iter().map(length).fold(0.0, f64::max);
        columns.retain(|column| 2.0 * length(column) > most);
    }
    columns
}
