//! A column read as categories. Spellings that differ only in case or spacing are one category.

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use mercer_data::{ClassNames, Labels, Merges, parse_number};

use crate::cell::{Missing, category_key, exact_key, tidy};
use crate::cells::{Cell, Cells};

/// The code of a missing cell.
pub(crate) const MISSING: u32 = u32::MAX;

#[derive(Clone, Debug)]
pub(crate) struct Categories {
    pub(crate) names: Vec<String>,
    pub(crate) codes: Vec<u32>,
    pub(crate) merges: Merges,
}

impl Categories {
    /// Each spelling by itself. Past `limit` of them, it stops and gives the cells seen by then.
    pub(crate) fn spelled(cells: Cells, missing: Missing<'_>, limit: usize) -> Result<Self, usize> {
        Self::named(cells, limit, |cell, words| name_of(cell, words, missing))
    }

    /// The same, with the `name` of each cell that is not missing.
    pub(crate) fn named(
        cells: Cells,
        limit: usize,
        mut name: impl FnMut(Cell, &Labels) -> Option<String>,
    ) -> Result<Self, usize> {
        let (mut names, mut by_name, mut present) = (Vec::new(), HashMap::new(), 0);
        let (mut of_words, mut of_scalars) =
            (vec![None; cells.words.len()], foldhash::HashMap::default());
        let codes = cells.into_codes(|cell, words| {
            let known = match cell {
                Cell::Word(word) => &mut of_words[word],
                Cell::Scalar(it) => of_scalars.entry((it.value.to_bits(), it.form)).or_default(),
            };
            let code = *known.get_or_insert_with(|| {
                let Some(name) = name(cell, words) else { return MISSING };
                *by_name.entry(name).or_insert_with_key(|name| {
                    names.push(name.clone());
                    names.len() as u32 - 1
                })
            });
            present += usize::from(code != MISSING);
            if names.len() > limit { Err(present) } else { Ok(code) }
        })?;
        Ok(Self { names, codes, merges: Merges::default() })
    }

    pub(crate) fn all(cells: Cells, missing: Missing<'_>) -> Self {
        Self::spelled(cells, missing, usize::MAX).expect("there is no limit")
    }

    /// Joins the spellings of each category under the commonest, and sorts the categories.
    pub(crate) fn merged(mut self) -> Self {
        let counts = self.totals(None);
        let mut alike = BTreeMap::<String, Vec<(Reverse<usize>, String, usize)>>::new();
        for (code, name) in self.names.iter().enumerate() {
            let spelling = (Reverse(counts[code] as usize), tidy(name), code);
            alike.entry(category_key(name)).or_default().push(spelling);
        }
        let has_alphabets =
            alike.iter().filter(|(key, all)| is_letter(key) && all.len() > 1).count() > 2;
        // Numbers are one category where they would be one class.
        let numbers = LazyCell::new(|| ClassNames::of(&self.names.iter().collect()).1);

        let (mut names, mut new_codes) = (Vec::new(), vec![0; self.names.len()]);
        let mut merges = Merges::default();
        for (key, mut spellings) in alike {
            if let [(_, name, code)] = &mut spellings[..] {
                new_codes[*code] = names.len() as u32;
                names.push(std::mem::take(name));
                continue;
            }
            spellings.sort_unstable();
            let has_case = (has_alphabets && is_letter(&key))
                || is_symbol(&key, spellings.iter().map(|spelling| spelling.1.as_str()));
            let mut kept = HashMap::new();
            for (_, name, code) in spellings {
                let number = parse_number(&self.names[code]).map(|_| numbers[code]);
                let distinction = (number, has_case.then(|| exact_key(&name)));
                let is_new = !kept.contains_key(&distinction);
                new_codes[code] = *kept.entry(distinction).or_insert(names.len() as u32);
                match is_new {
                    true => names.push(name),
                    false => merges.add(&self.names[code], &names[new_codes[code] as usize]),
                }
            }
        }
        let present = self.codes.iter_mut().filter(|code| **code != MISSING);
        present.for_each(|code| *code = new_codes[*code as usize]);
        Self { names, codes: self.codes, merges }
    }

    /// The weight of each category's rows.
    pub(crate) fn totals(&self, weights: Option<&[f64]>) -> Vec<f64> {
        let mut totals = vec![0.0; self.names.len()];
        for (row, &code) in self.codes.iter().enumerate().filter(|(_, code)| **code != MISSING) {
            totals[code as usize] += weight_of(row, weights);
        }
        totals
    }

    pub(crate) fn present(&self) -> usize {
        self.codes.iter().filter(|&&code| code != MISSING).count()
    }
}

/// None if it is missing. With -999 as a word for that, -999.0 is too.
pub(crate) fn name_of(cell: Cell, words: &Labels, missing: Missing<'_>) -> Option<String> {
    let text = cell.text(words);
    let is_listed = matches!(cell, Cell::Scalar(_)) && missing.in_numeric(&text);
    (!is_listed && !missing.in_categorical(&text)).then(|| text.into_owned())
}

/// Where a, b and c stand beside A, B and C, the letter case is no typo.
fn is_letter(key: &str) -> bool {
    key.len() == 1 && key.starts_with(char::is_alphabetic)
}

/// Whether letter case tells these `spellings` of one `key` apart, as it does the units `Mb` and
/// `MB`, the formulas `Co` and `CO`, and the genotypes `AA` and `aa`.
fn is_symbol<'a>(key: &str, mut spellings: impl Iterator<Item = &'a str>) -> bool {
    const WORDS: [&str; 12] =
        ["no", "ok", "on", "in", "up", "hi", "lo", "go", "ja", "mr", "ms", "dr"];
    const UNITS: [&str; 9] = ["bps", "b/s", "ib", "pa", "wh", "ah", "va", "hz", "ev"];
    let is_mixed = |it: &str| it.contains(char::is_lowercase) && it.contains(char::is_uppercase);
    let letters =
        key.trim_start_matches(|char: char| char.is_ascii_digit() || " .,".contains(char));
    match letters.as_bytes() {
        [first, second] if first == second && letters == key => first.is_ascii_alphabetic(),
        [_, _] => !WORDS.contains(&letters) && spellings.any(is_mixed),
        [b'k' | b'm' | b'g' | b't', ..] => UNITS.contains(&&letters[1..]),
        _ => false,
    }
}

pub(crate) fn weight_of(row: usize, weights: Option<&[f64]>) -> f64 {
    weights.map_or(1.0, |weights| weights.get(row).copied().unwrap_or(0.0))
}
