//! The LSTM that writes a caption, a word at a time.
//!
//! Its first state is a function of the mean of the features. With E y the last word's embedding,
//! and z the [context](super::attention) that the last state asks for:
//!
//! - h = LSTM([E y, z], h);
//! - p(next word) = softmax(Lₒ tanh(E y + L [h, z])).

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use mercer_linalg::sort;
use mercer_nn::{
    Activation, BatchNorm, Cell, Dense, Dropout, Embedding, Error, Init, Layer, Module, Parameter,
    Parts, Pass, Recurrent, Tensor, loss, parts,
};

use super::attention::{self, Annotations, Attention};
use super::beam::{self, Hypothesis};

pub(super) struct Decoder {
    /// These two take the encoder's features, of any number and scale, to the decoder's width.
    norm: BatchNorm,
    narrow: Dense,
    first_state: Dense,
    attention: Attention,
    embedding: Embedding,
    lstm: Recurrent,
    deep: Dense,
    output: Dense,
    pub(super) dropout: Dropout,
}

/// A caption to learn: its image's place in the batch, and its tokens between two boundaries.
pub(super) type Tokens<'a> = (usize, &'a [usize]);

struct Step {
    /// [1, h and c, caption, unit].
    state: Tensor,
    /// E y, h and z.
    readout: [Tensor; 3],
    weights: Tensor,
}

impl Decoder {
    pub(super) const WIDTHS: RangeInclusive<usize> = 1..=2048;

    pub(super) fn new(
        features: usize,
        width: usize,
        tokens: usize,
        init: &mut Init,
    ) -> Result<Self, Error> {
        Ok(Self {
            norm: BatchNorm::new(features)?,
            narrow: Dense::new(features, width, init)?,
            first_state: Dense::new(width, 2 * width, init)?,
            attention: Attention::new(width, init)?,
            embedding: Embedding { weight: Parameter::new(init.uniform(&[tokens, width], 0.05)?) },
            lstm: Recurrent::new(Cell::Lstm, 2 * width, width, 1, init)?,
            deep: Dense::new(2 * width, width, init)?,
            output: Dense::new(width, tokens, init)?,
            dropout: Dropout(0.0),
        })
    }

    /// Starts each word's score at the logarithm of how often it comes in `tokens`, which saves the
    /// first epoch from learning only that.
    pub(super) fn set_prior(&self, tokens: impl Iterator<Item = usize>) -> Result<(), Error> {
        let Some(bias) = &self.output.bias else { return Ok(()) };
        let mut counts = bias.value().build_like(|counts| counts.fill(1.0));
        let each = counts.values_mut();
        tokens.for_each(|token| each[token] += 1.0);
        bias.set(&counts.ln()?)
    }

    /// The locations of [image, location, feature], and each image's first state.
    fn start(&self, features: &Tensor, pass: &mut Pass) -> Result<(Annotations, Tensor), Error> {
        // A ReLU's outputs have a long tail, and a few large ones would dominate the rest.
        let compressed = features.build_like(|roots| {
            let pairs = roots.iter_mut().zip(features.values());
            pairs.for_each(|(root, x)| *root = x.abs().sqrt().copysign(*x));
        });
        let features = self.dropout.forward(&self.norm.forward(&compressed, pass)?, pass)?;
        let features = self.narrow.forward(&features, pass)?;
        let state = self.first_state.forward_then(&features.mean(1)?, Activation::Tanh, pass)?;
        let state = state.reshape(&[1, features.shape()[0], 2, features.shape()[2]])?;
        Ok((self.attention.locations(features, pass)?, state.permute(&[0, 2, 1, 3])?))
    }

    /// Reads one more token of each caption.
    fn step(
        &self,
        (locations, images): (&Annotations, &[usize]),
        state: &Tensor,
        tokens: &[usize],
        pass: &mut Pass,
    ) -> Result<Step, Error> {
        let [captions, width] = [tokens.len(), state.shape()[3]];
        let hidden = state.slice(1, 0..1)?.reshape(&[captions, width])?;
        let attended = self.attention.attend(locations, images, &hidden, pass)?;
        let word = self.embedding.look_up(tokens, &[captions], pass)?;
        let input =
            Tensor::concat(&[&word, &attended.context], 1)?.reshape(&[1, captions, 2 * width])?;
        let (hidden, state) = self.lstm.run(&input, Some(state), None, pass)?;
        let readout = [word, hidden.reshape(&[captions, width])?, attended.context];
        Ok(Step { state, readout, weights: attended.weights })
    }

    /// Each next word's score.
    fn scores(&self, readout: &[Tensor; 3], pass: &mut Pass) -> Result<Tensor, Error> {
        let [word, hidden, context] = readout;
        let seen = self.dropout.forward(&Tensor::concat(&[hidden, context], 1)?, pass)?;
        let deep = self.deep.forward(&seen, pass)?.add(word)?.activate(Activation::Tanh)?;
        self.output.forward(&self.dropout.forward(&deep, pass)?, pass)
    }

    /// −Σ ln p(word) + λ · penalty, for each word of the batch.
    pub(super) fn loss(
        &self,
        features: &Tensor,
        mut captions: Vec<Tokens<'_>>,
        lambda: f64,
        pass: &mut Pass,
    ) -> Result<Tensor, Error> {
        // With the longest first, those that have not ended are always the first rows.
        sort::by_key(&mut captions, |(_, tokens)| Reverse(tokens.len()));
        let images: Vec<_> = captions.iter().map(|&(image, _)| image).collect();
        let (locations, first) = self.start(features, pass)?;
        let (mut state, mut targets) = (first.select(2, &images)?, Vec::new());
        let (mut readout, mut weights) = (Vec::new(), Vec::new());
        for time in 1..captions.first().map_or(0, |(_, tokens)| tokens.len()) {
            captions.retain(|(_, tokens)| time < tokens.len());
            let (rows, read) = (captions.len(), captions.iter().map(|(_, it)| it[time - 1]));
            let source = (&locations, &images[..rows]);
            let step =
                self.step(source, &state.slice(2, 0..rows)?, &read.collect::<Vec<_>>(), pass)?;
            targets.extend(captions.iter().map(|(_, tokens)| tokens[time]));
            readout.push(step.readout);
            weights.push(step.weights);
            state = step.state;
        }
        // No score is fed back, so all are computed in one product.
        let all = |part: usize| {
            Tensor::concat(&readout.iter().map(|it| &it[part]).collect::<Vec<_>>(), 0)
        };
        let scores = self.scores(&[all(0)?, all(1)?, all(2)?], pass)?;
        let penalty = attention::penalty(&weights)?.scale(lambda / targets.len() as f64)?;
        Ok(loss::cross_entropy(&scores, &targets, None)?.add(&penalty)?)
    }

    /// The best caption for one image's [1, location, feature], and α for each of its words.
    pub(super) fn generate(
        &self,
        features: &Tensor,
        beam: usize,
        longest: usize,
    ) -> Result<(Hypothesis, Vec<Vec<f32>>), Error> {
        let pass = &mut Pass::inference();
        let ((locations, mut state), mut weights) = (self.start(features, pass)?, Vec::new());
        let best = beam::search(beam, longest, |rows, tokens| {
            let source = (&locations, &vec![0; rows.len()][..]);
            let step = self.step(source, &state.select(2, rows)?, tokens, pass)?;
            state = step.state;
            weights.push(step.weights);
            Ok(self.scores(&step.readout, pass)?.log_softmax()?)
        })?;
        let count = features.shape()[1];
        let own = |(all, row): (&Tensor, &usize)| all.values()[row * count..][..count].to_vec();
        let attention = weights.iter().zip(&best.rows).map(own).collect();
        Ok((best, attention))
    }
}

impl Module for Decoder {
    fn parts(&self) -> Parts<'_, f32> {
        parts![self: norm, narrow, first_state, attention, embedding, lstm, deep, output]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::caption::vocabulary::BOUNDARY;

    #[test]
    fn a_batch_of_unequal_captions_has_the_probabilities_that_the_search_found() {
        let init = &mut Init::he(1);
        let (decoder, features) =
            (Decoder::new(5, 8, 9, init).unwrap(), init.uniform(&[3, 4, 5], 1.0).unwrap());
        let written = [(0, 2), (1, 6), (2, 1)].map(|(image, longest)| {
            decoder.generate(&features.select(0, &[image]).unwrap(), 4, longest).unwrap().0
        });
        let tokens =
            written.each_ref().map(|it| [&[BOUNDARY], &it.tokens[..], &[BOUNDARY]].concat());
        assert!(tokens[1].len() > tokens[2].len());
        let captions = tokens.iter().map(Vec::as_slice).enumerate().collect();
        let loss =
            decoder.loss(&features, captions, 0.0, &mut Pass::inference()).unwrap().item().unwrap();
        let count: usize = written.iter().map(|it| it.tokens.len() + 1).sum();
        let total: f64 = written.iter().map(|it| it.log_probability).sum();
        assert!((f64::from(loss) + total / count as f64).abs() < 1e-5);
    }
}
