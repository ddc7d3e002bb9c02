//! Writes the scaled rows.
//!
//! A feature that a row skips is 0, which may map to something else. Its text is the same in every
//! row, so it is made once, and a run of skipped features is one copy.

use std::io::{self, Write};
use std::sync::atomic::{AtomicUsize, Ordering};

use super::ranges::{Ranges, Span};
use crate::programs::decimal::{g, g17, push_integer};
use crate::programs::examples::Examples;
use crate::programs::output::write_lines;

/// The row that skips every feature.
struct ZeroRow {
    text: Vec<u8>,
    indices: Vec<usize>,
    /// Where each index starts in the text, and then the text's end.
    starts: Vec<usize>,
}

impl ZeroRow {
    fn of(ranges: &Ranges) -> Self {
        let mut zeros = Self { text: Vec::new(), indices: Vec::new(), starts: vec![0] };
        for (index, span) in ranges.varying() {
            if push_feature(&mut zeros.text, index, 0.0, span, ranges.onto) {
                zeros.indices.push(index);
                zeros.starts.push(zeros.text.len());
            }
        }
        zeros
    }
}

/// Returns the number of features written.
pub(super) fn write(data: &Examples, ranges: &Ranges, sink: &mut dyn Write) -> io::Result<usize> {
    let (x, zeros, total) = (data.x.view(), ZeroRow::of(ranges), AtomicUsize::new(0));
    write_lines(sink, x.rows(), |row, text| {
        let label = data.y[row];
        g17(ranges.labels_onto.map_or(label, |onto| ranges.labels.map(label, onto))).push_to(text);
        text.push(b' ');
        let (mut next, mut written) = (0, zeros.indices.len());
        x.row(row).for_each(|index, value| {
            let skipped = zeros.indices[next..].iter().take_while(|&&other| other < index).count();
            text.extend(&zeros.text[zeros.starts[next]..zeros.starts[next + skipped]]);
            let replaces = usize::from(zeros.indices.get(next + skipped) == Some(&index));
            next += skipped + replaces;
            written +=
                usize::from(push_feature(text, index, value, ranges.span(index), ranges.onto));
            written -= replaces;
        });
        text.extend(&zeros.text[zeros.starts[next]..]);
        text.push(b'\n');
        total.fetch_add(written, Ordering::Relaxed);
    })?;
    Ok(total.into_inner())
}

/// Returns whether there was anything to write.
fn push_feature(text: &mut Vec<u8>, index: usize, value: f64, span: Span, onto: Span) -> bool {
    let value = if span.varies() { span.map(value, onto) } else { 0.0 };
    if value != 0.0 {
        push_integer(text, index as u64);
        text.push(b':');
        g(value).push_to(text);
        text.push(b' ');
    }
    value != 0.0
}
