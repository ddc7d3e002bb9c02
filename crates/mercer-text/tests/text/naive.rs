//! The textbook equations in `f64`, one character at a time.

use std::collections::HashMap;

use mercer_nn::Tensor;
use mercer_text::{Design, Kind, LanguageModel};

pub(crate) struct Naive {
    design: Design,
    alphabet: Vec<char>,
    weights: HashMap<String, Tensor>,
    /// Each layer's h and c.
    state: Vec<[Vec<f64>; 2]>,
}

impl Naive {
    /// At the start of a line, and then after `prompt`.
    pub(crate) fn new(model: &LanguageModel, prompt: &str) -> Self {
        let mut naive = Self::blank(model);
        format!("\n{prompt}").chars().for_each(|character| naive.read(character));
        naive
    }

    pub(crate) fn blank(model: &LanguageModel) -> Self {
        let (design, parameters) = (model.design(), model.network().parameters());
        Self {
            design,
            alphabet: model.alphabet().characters().into(),
            weights: parameters.into_iter().map(|(name, it)| (name, it.value())).collect(),
            state: vec![[vec![0.0; design.units], vec![0.0; design.units]]; design.layers],
        }
    }

    fn token(&self, character: char) -> usize {
        self.alphabet.iter().position(|&known| known == character).unwrap_or(self.alphabet.len())
    }

    fn affine(&self, x: &[f64], weight: &str) -> Vec<f64> {
        let bias = self.weights[&weight.replace("weight", "bias")].values();
        let mut y: Vec<_> = bias.iter().map(|&b| f64::from(b)).collect();
        for (x, row) in x.iter().zip(self.weights[weight].values().chunks(bias.len())) {
            y.iter_mut().zip(row).for_each(|(y, &w)| *y += x * f64::from(w));
        }
        y
    }

    pub(crate) fn read(&mut self, character: char) {
        let (Design { kind, layers, units: n, embedding }, token) =
            (self.design, self.token(character));
        let row = &self.weights["embedding.weight"].values()[token * embedding..][..embedding];
        let mut x: Vec<_> = row.iter().map(|&x| f64::from(x)).collect();
        for layer in 0..layers {
            let a = self.affine(&x, &format!("recurrent.weight_ih_l{layer}"));
            let b = self.affine(&self.state[layer][0], &format!("recurrent.weight_hh_l{layer}"));
            let [h, c] = &mut self.state[layer];
            for u in 0..n {
                let sum = |gate: usize| a[gate * n + u] + b[gate * n + u];
                let gate = |gate| 1.0 / (1.0 + (-sum(gate)).exp());
                h[u] = match kind {
                    Kind::Rnn => sum(0).tanh(),
                    Kind::Lstm => {
                        c[u] = gate(1) * c[u] + gate(0) * sum(2).tanh();
                        gate(3) * c[u].tanh()
                    }
                    Kind::Gru => {
                        let candidate = (a[2 * n + u] + gate(0) * b[2 * n + u]).tanh();
                        (1.0 - gate(1)) * candidate + gate(1) * h[u]
                    }
                };
            }
            x = h.clone();
        }
    }

    /// Of each token that could come next.
    pub(crate) fn probabilities(&self) -> Vec<f64> {
        let scores = self.affine(&self.state[self.design.layers - 1][0], "output.weight");
        let total: f64 = scores.iter().map(|score| score.exp()).sum();
        scores.iter().map(|score| score.exp() / total).collect()
    }

    pub(crate) fn loss(mut self, text: &str) -> f64 {
        let others = ('\0'..=char::MAX).count() - self.alphabet.len();
        let surprisal = |character| {
            let token = self.token(character);
            let sharers = if token == self.alphabet.len() { others } else { 1 };
            let p = self.probabilities()[token] / sharers as f64;
            self.read(character);
            -p.ln()
        };
        text.chars().map(surprisal).sum::<f64>() / text.chars().count() as f64
    }

    /// Every cell's value at each character.
    pub(crate) fn cells(mut self, text: &str) -> Vec<Vec<f64>> {
        let values = |character| {
            self.read(character);
            match self.design.kind {
                Kind::Lstm => self.state.iter().flat_map(|[_, c]| c).map(|c| c.tanh()).collect(),
                _ => self.state.iter().flat_map(|[h, _]| h).copied().collect(),
            }
        };
        text.chars().map(values).collect()
    }
}
