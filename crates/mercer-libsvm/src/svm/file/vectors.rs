//! Reads the lines after `SV`, a block of them on each thread.

use mercer_kernel::StandardKernel;
use mercer_linalg::Matrix;
use mercer_linalg::threads::par_map;

use super::Header;
use crate::Malformed;
use crate::tokens::{self, Tokens};

const BLOCK_BYTES: usize = 128 << 10;

#[derive(Default)]
struct Block {
    coefficients: Vec<f64>,
    columns: Vec<u32>,
    values: Vec<f64>,
    /// Each vector's line, and the number of its values.
    rows: Vec<(usize, usize)>,
}

/// The coefficients and the `count` vectors that follow what `tokens` has read.
pub(super) fn read(
    tokens: &Tokens<'_>,
    header: &Header,
    count: usize,
) -> Result<(Vec<f64>, Matrix), Malformed> {
    let mut all = Block::default();
    for block in par_map(blocks(tokens), |tokens| Block::parse(tokens, header)) {
        let block = block?;
        all.coefficients.extend(block.coefficients);
        all.columns.extend(block.columns);
        all.values.extend(block.values);
        all.rows.extend(block.rows);
    }
    let found = all.rows.len();
    let line = all.rows.get(count).or(all.rows.last()).map_or(tokens.line, |row| row.0);
    let error = |problem| Malformed { line, problem };
    if found != count {
        return Err(error(format!("total_sv is {count}, but {found} support vectors are there")));
    }
    let mut starts = vec![0];
    all.rows.iter().for_each(|(_, stored)| starts.push(starts[starts.len() - 1] + stored));
    let width = all.columns.iter().max().map_or(0, |&last| last as usize + 1);
    let vectors = Matrix::sparse(starts, all.columns, all.values, width);
    Ok((all.coefficients, vectors.map_err(|cause| error(cause.to_string()))?))
}

/// Cuts the rest of the text between lines.
fn blocks<'a>(tokens: &Tokens<'a>) -> Vec<Tokens<'a>> {
    let (mut text, mut line, mut blocks) = (tokens.rest, tokens.line, Vec::new());
    while !text.is_empty() {
        let end = text.get(BLOCK_BYTES..).and_then(|after| memchr::memchr(b'\n', after));
        let block;
        (block, text) = text.split_at(end.map_or(text.len(), |end| BLOCK_BYTES + end));
        blocks.push(Tokens { rest: block, line });
        line += memchr::memchr_iter(b'\n', block).count();
    }
    blocks
}

impl Block {
    fn parse(mut tokens: Tokens<'_>, header: &Header) -> Result<Self, Malformed> {
        let mut block = Self::default();
        while let Some(first) = tokens.next() {
            let mut word = Some(first);
            for _ in 1..header.classes() {
                let text = word.ok_or_else(|| tokens.error("the line has too few coefficients"))?;
                let refuse = || tokens.unexpected("a coefficient", "a finite number", text);
                block.coefficients.push(tokens::number(text).ok_or_else(refuse)?);
                word = tokens.next_on_line();
            }
            let (start, mut previous) = (block.values.len(), None);
            while let Some(text) = word {
                let refuse = || tokens.unexpected("a feature", "index:value", text);
                let (index, value) = feature(text).ok_or_else(refuse)?;
                if previous.replace(index) >= Some(index) {
                    return Err(tokens.error(format!("the index {index} is out of order")));
                } else if value != 0.0 {
                    block.columns.push(index);
                    block.values.push(value);
                }
                word = tokens.next_on_line();
            }
            let has_serial = block.columns.get(start) == Some(&0) && block.values[start] >= 1.0;
            if header.kernel == StandardKernel::Precomputed && !has_serial {
                return Err(tokens.error("a precomputed support vector must be 0:serial, from 1"));
            }
            block.rows.push((tokens.line, block.values.len() - start));
        }
        Ok(block)
    }
}

fn feature(word: &[u8]) -> Option<(u32, f64)> {
    let (index, value) = word.split_at(word.iter().position(|&byte| byte == b':')?);
    let index = tokens::integer(index).filter(|&index| index <= mercer_io::MAX_INDEX)?;
    Some((index, tokens::number(&value[1..])?))
}
