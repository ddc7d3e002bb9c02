//! Free text as a bag of terms: its words, and the character n-grams within each token.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use foldhash::HashMap;
use mercer_data::TfIdf;
use serde::{Deserialize, Serialize};

use crate::Vocabulary;
use crate::documents::Documents;

const MOST_TERMS: usize = 20_000;
const N_GRAMS: RangeInclusive<usize> = 2..=4;
/// Starts a word, to tell it from an n-gram of the same letters. No token has one.
const WORD: char = '\t';

/// The terms that are in the most training rows.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Terms {
    known: Vocabulary,
    /// Without it, the features are counts.
    weights: Option<TfIdf>,
}

impl Terms {
    pub(crate) fn fit(documents: &Documents, rows: &[usize], is_weighted: bool) -> Self {
        let mut codes = HashMap::<Box<str>, u32>::default();
        let of_tokens = TokenTerms::of(documents, |term| {
            let next = codes.len() as u32;
            Some(
                codes
                    .get(term)
                    .copied()
                    .unwrap_or_else(|| *codes.entry(term.into()).or_insert(next)),
            )
        });
        let (mut frequencies, mut last_row) = (vec![0; codes.len()], vec![usize::MAX; codes.len()]);
        for &row in rows {
            for term in of_tokens.in_row(documents, row).map(|term| term as usize) {
                frequencies[term] +=
                    usize::from(std::mem::replace(&mut last_row[term], row) != row);
            }
        }
        // A term of one row says nothing of another, unless there is no other kind.
        let least = if frequencies.iter().any(|&it| it > 1) { 2 } else { 1 };
        let counted =
            codes.into_iter().map(|(term, code)| (Reverse(frequencies[code as usize]), term));
        let mut kept: Vec<_> = counted.filter(|(frequency, _)| frequency.0 >= least).collect();
        kept.sort_unstable();
        let (frequencies, names): (Vec<_>, _) =
            kept.into_iter().take(MOST_TERMS).map(|(count, term)| (count.0, term.into())).unzip();
        let weights = is_weighted.then(|| TfIdf::of(&frequencies, rows.len()));
        Self { known: Vocabulary::new(names), weights }
    }

    pub(crate) fn width(&self) -> usize {
        self.known.names().len()
    }

    pub(crate) fn describe(&self) -> String {
        let how = if self.weights.is_some() { "TF-IDF" } else { "counts" };
        format!("free text, as {how} of {} words and character n-grams", self.width())
    }

    pub(crate) fn names(&self, column: &str) -> impl Iterator<Item = String> {
        self.known.names().iter().map(move |term| match term.strip_prefix(WORD) {
            Some(word) => format!("{column} has the word '{word}'"),
            None => format!("{column} has '{term}'"),
        })
    }

    pub(crate) fn counter<'a>(&'a self, documents: &'a Documents) -> Counter<'a> {
        let find = |term: &str| self.known.find_exactly(term).map(|at| at as u32);
        let of_tokens = TokenTerms::of(documents, find);
        Counter { documents, of_tokens, weights: self.weights.as_ref() }
    }
}

/// Gives the features of one column's rows.
pub(crate) struct Counter<'a> {
    documents: &'a Documents,
    of_tokens: TokenTerms,
    weights: Option<&'a TfIdf>,
}

impl Counter<'_> {
    /// The terms of `row`, rising, with their counts or weights.
    pub(crate) fn row(&self, row: usize) -> Vec<(u32, f64)> {
        let mut terms: Vec<_> = self.of_tokens.in_row(self.documents, row).collect();
        terms.sort_unstable();
        let mut counts = Vec::from_iter(terms.chunk_by(u32::eq).map(|it| (it[0], it.len() as f64)));
        self.weights.inspect(|weights| weights.apply(&mut counts));
        counts
    }
}

/// The terms of each distinct token, as numbers.
struct TokenTerms {
    terms: Vec<u32>,
    starts: Vec<usize>,
}

impl TokenTerms {
    fn of(documents: &Documents, mut number: impl FnMut(&str) -> Option<u32>) -> Self {
        let (mut terms, mut starts) = (Vec::new(), vec![0]);
        for token in documents.tokens.iter() {
            for_each_term(token, &mut |term| terms.extend(number(term)));
            starts.push(terms.len());
        }
        Self { terms, starts }
    }

    fn in_row(&self, documents: &Documents, row: usize) -> impl Iterator<Item = u32> {
        let of = |&at: &u32| &self.terms[self.starts[at as usize]..self.starts[at as usize + 1]];
        documents.row(row).iter().flat_map(of).copied()
    }
}

/// In n-grams, spaces mark the token's ends and every digit is 0, so that they show a number's shape.
fn for_each_term(token: &str, visit: &mut dyn FnMut(&str)) {
    let words = token.split(|char: char| !char.is_alphanumeric()).filter(|word| !word.is_empty());
    words.for_each(|word| visit(&format!("{WORD}{word}")));
    let padded = format!(" {token} ").replace(|char: char| char.is_ascii_digit(), "0");
    let bounds: Vec<_> = padded.char_indices().map(|(at, _)| at).chain([padded.len()]).collect();
    for n in N_GRAMS {
        bounds.windows(n + 1).for_each(|ends| visit(&padded[ends[0]..ends[n]]));
    }
}
