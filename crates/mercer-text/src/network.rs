//! The network, and the loss that it is trained on:
//!
//! ```text
//! xₜ = embedding(cₜ)      hₜ = layers(xₜ, hₜ₋₁)      p(cₜ₊₁ | c₁ … cₜ) = softmax(hₜW + b)
//! ```

use std::fmt;

use mercer_nn::{
    Activation, Cell, Dense, Dropout, Embedding, Init, Layer, Module, Parts, Pass, Recurrent,
    Tensor, parts, require_within,
};
use serde::{Deserialize, Serialize};

use crate::alphabet::Token;
use crate::{Error, nn};

/// The kind of the recurrent layers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// Elman's, with tanh.
    Rnn,
    /// Long short-term memory.
    #[default]
    Lstm,
    /// The gated recurrent unit, in PyTorch's form.
    Gru,
}

impl Kind {
    pub(crate) fn cell(self) -> Cell {
        match self {
            Self::Rnn => Cell::Rnn(Activation::Tanh),
            Self::Lstm => Cell::Lstm,
            Self::Gru => Cell::Gru,
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(["RNN", "LSTM", "GRU"][*self as usize])
    }
}

/// The shape of a network.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Design {
    /// What its layers are.
    pub kind: Kind,
    /// How many are stacked.
    pub layers: usize,
    /// The cells in each.
    pub units: usize,
    /// The length of a character's embedding.
    pub embedding: usize,
}

impl Design {
    pub(crate) fn check(&self) -> Result<(), Error> {
        require_within("the layers", self.layers, 1..=8)?;
        require_within("the units", self.units, 1..=2048)?;
        Ok(require_within("the embedding", self.embedding, 1..=2048)?)
    }
}

pub(crate) struct Network {
    embedding: Embedding,
    recurrent: Recurrent,
    dropout: Dropout,
    output: Dense,
}

impl Network {
    /// `dropout` acts on the output of every layer.
    pub(crate) fn new(
        design: Design,
        tokens: usize,
        dropout: f64,
        init: &mut Init,
    ) -> Result<Self, Error> {
        design.check()?;
        let Design { kind, layers, units, embedding: width } = design;
        let embedding = Embedding::new(tokens, width, init)?;
        // Training may never meet an unknown character, which then says nothing, not something random.
        let mut table: Tensor = embedding.weight.value();
        table.values_mut()[(tokens - 1) * width..].fill(0.0);
        embedding.weight.set(&table)?;
        Ok(Self {
            embedding,
            recurrent: Recurrent::new(kind.cell(), width, units, layers, init)?.dropout(dropout),
            dropout: Dropout(dropout),
            output: Dense::new(units, tokens, init)?,
        })
    }

    /// Sets b to the logarithm of how often each token comes, with one added to each count.
    pub(crate) fn set_prior(&self, text: &[Token]) -> Result<(), Error> {
        let Some(bias) = &self.output.bias else { return Ok(()) };
        let mut counts = vec![1_u64; bias.value().values().len()];
        text.iter().for_each(|&token| counts[usize::from(token)] += 1);
        let mean = text.len() as f32 / counts.len() as f32;
        let scores: Vec<_> = counts.iter().map(|&count| (count as f32 / mean).ln()).collect();
        Ok(bias.set(&Tensor::new(&[scores.len()], &scores)?)?)
    }

    /// Reads `tokens`, laid out as [step, lane], and moves `state` on. No gradient goes further
    /// back than these steps. Returns the top layer's h at each.
    pub(crate) fn read(
        &self,
        tokens: &[usize],
        lanes: usize,
        state: &mut Option<Tensor>,
        pass: &mut Pass,
    ) -> Result<Tensor, nn::Error> {
        let x = self.embedding.look_up(tokens, &[tokens.len() / lanes, lanes], pass)?;
        let (hidden, last) = self.recurrent.run(&x, state.as_ref(), None, pass)?;
        *state = Some(last.detached());
        Ok(hidden)
    }

    /// hW + b: a score for each token that could come next.
    pub(crate) fn scores(&self, hidden: &Tensor, pass: &mut Pass) -> Result<Tensor, nn::Error> {
        self.output.forward(&self.dropout.forward(hidden, pass)?, pass)
    }
}

impl Module for Network {
    fn parts(&self) -> Parts<'_, f32> {
        parts![self: embedding, recurrent, output]
    }
}
