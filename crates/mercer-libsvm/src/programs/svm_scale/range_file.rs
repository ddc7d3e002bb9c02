//! The file of `-s` and `-r`:
//!
//! ```text
//! y               only with -y: then the labels' new interval, and their old one
//! 0 1
//! -1 2.5
//! x               the features' new interval, and then each one's index and old interval
//! -1 1
//! 1 0 5
//! ```

use std::io::{self, Write};

use super::ranges::{Ranges, Span};
use crate::Malformed;
use crate::programs::decimal::g17;
use crate::tokens::Tokens;

pub(super) struct RangeFile {
    /// The new interval and the old one.
    labels: Option<(Span, Span)>,
    /// `None` in a file that has only the part for labels.
    onto: Option<Span>,
    pub(super) features: Vec<(usize, Span)>,
}

impl RangeFile {
    pub(super) fn read(text: &[u8]) -> Result<Self, Malformed> {
        let tokens = &mut Tokens::new(text);
        let span = |tokens: &mut Tokens<'_>| {
            Ok(Span { min: tokens.number("a lower end")?, max: tokens.number("an upper end")? })
        };
        let has_more = |tokens: &Tokens<'_>| tokens.clone().next().is_some();
        let mut file = Self { labels: None, onto: None, features: Vec::new() };
        if tokens.choice(&["x", "y"], "the first word")? == 1 {
            file.labels = Some((span(tokens)?, span(tokens)?));
            if !has_more(tokens) {
                return Ok(file);
            }
            tokens.choice(&["x"], "the word after the labels' intervals")?;
        }
        file.onto = Some(span(tokens)?);
        while has_more(tokens) {
            let index = tokens.integer::<u32>("an index")? as usize;
            if file.features.last().is_some_and(|last| last.0 >= index) {
                return Err(tokens.error(format!("the index {index} is out of order")));
            }
            file.features.push((index, span(tokens)?));
        }
        Ok(file)
    }

    /// Replaces what was measured. Returns the features that vary in the data and are not here.
    pub(super) fn restore(self, ranges: &mut Ranges) -> Vec<usize> {
        if let Some((onto, span)) = self.labels {
            (ranges.labels_onto, ranges.labels) = (Some(onto), span);
        }
        let Some(onto) = self.onto else { return Vec::new() };
        ranges.onto = onto;
        let (mut saved, mut unseen) = (self.features.into_iter().peekable(), Vec::new());
        for (index, span) in ranges.features_mut() {
            if let Some(feature) = saved.next_if(|feature| feature.0 == index) {
                *span = feature.1;
            } else if index > 0 && span.varies() {
                *span = Span::ZERO;
                unseen.push(index);
            }
        }
        unseen
    }
}

pub(super) fn write(ranges: &Ranges, sink: &mut dyn Write) -> io::Result<()> {
    let text = |span: Span| format!("{} {}", g17(span.min), g17(span.max));
    if let Some(onto) = ranges.labels_onto {
        writeln!(sink, "y\n{}\n{}", text(onto), text(ranges.labels))?;
    }
    writeln!(sink, "x\n{}", text(ranges.onto))?;
    ranges.varying().try_for_each(|(index, span)| writeln!(sink, "{index} {}", text(span)))
}
