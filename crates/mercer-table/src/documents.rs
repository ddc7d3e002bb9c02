//! A column of free text, split once at its spaces. Each distinct token is then cut into terms once,
//! however often it occurs.

use foldhash::HashMap;
use unicode_normalization::UnicodeNormalization;

use crate::Labels;
use crate::cell::Missing;
use crate::cells::Cells;

#[derive(Clone, Debug)]
pub(crate) struct Documents {
    /// The distinct tokens, in lower case.
    pub(crate) tokens: Labels,
    /// Row after row, as places among those.
    codes: Vec<u32>,
    starts: Vec<usize>,
}

impl Documents {
    /// A missing cell has no tokens.
    pub(crate) fn of(cells: &Cells, missing: Missing<'_>) -> Self {
        let (mut tokens, mut codes, mut starts) = (Labels::default(), Vec::new(), vec![0]);
        let (mut known, missing) = (HashMap::<Box<str>, u32>::default(), cells.missing(missing));
        for cell in (0..cells.rows()).map(|row| cells.text(row)) {
            let text = match &*cell {
                cell if missing.in_categorical(cell) => String::new(),
                cell if cell.is_ascii() => cell.to_ascii_lowercase(),
                cell => cell.nfkc().collect::<String>().to_lowercase(),
            };
            for token in text.split_whitespace() {
                codes.push(known.get(token).copied().unwrap_or_else(|| {
                    let code = tokens.len() as u32;
                    tokens.push(token);
                    known.insert(token.into(), code);
                    code
                }));
            }
            starts.push(codes.len());
        }
        Self { tokens, codes, starts }
    }

    pub(crate) fn rows(&self) -> usize {
        self.starts.len() - 1
    }

    /// The tokens of `row`, as places among the distinct ones.
    pub(crate) fn row(&self, row: usize) -> &[u32] {
        &self.codes[self.starts[row]..self.starts[row + 1]]
    }
}
