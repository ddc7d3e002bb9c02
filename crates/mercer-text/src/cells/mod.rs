//! What a network's cells track, after Karpathy, Johnson and Fei-Fei, "Visualizing and
//! understanding recurrent networks" (2015).
//!
//! A cell's value is tanh c in an LSTM and h otherwise, just after a character is read. Cells are
//! ranked by their correlation with a [`Property`] on the first half of a text, and scored on the
//! second, since the best of hundreds would do well by luck on the text that chose it.

mod correlations;
mod page;
mod properties;

use mercer_nn::{Init, Pass, Tensor, on_threads};

use self::correlations::Correlations;
pub use self::properties::Property;
use crate::alphabet::Token;
use crate::corpus::joined;
use crate::error::require_characters;
use crate::network::Network;
use crate::reading::Lanes;
use crate::{Design, Error, Kind, LanguageModel, MIN_CHARACTERS};

/// No more of a text is analysed.
pub const MAX_CHARACTERS: usize = 1_000_000;

/// How well one cell tracks one property.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CellScore {
    /// From 0, at the input.
    pub layer: usize,
    /// From 0.
    pub unit: usize,
    /// Pearson's r on the first half of the text.
    pub first_half: f64,
    /// That on the second, unless the cell or the property is constant there.
    pub second_half: Option<f64>,
}

/// How well the cells track one property.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ranking {
    /// What they track.
    pub property: Property,
    /// By falling |r| on the first half. What is constant there has no r, so this may be empty.
    pub cells: Vec<CellScore>,
    /// The largest |r| on the second half of any cell in an untrained network of the same design.
    pub untrained: Option<f64>,
}

/// A model's cells, measured on a text.
pub struct Analysis<'a> {
    model: &'a LanguageModel,
    text: Vec<char>,
    rankings: [Ranking; 4],
}

impl<'a> Analysis<'a> {
    /// Joins `texts`, and runs the model over them on the current rayon pool.
    pub fn new(model: &'a LanguageModel, texts: &[impl AsRef<str>]) -> Result<Self, Error> {
        let text: Vec<_> = joined(texts).take(MAX_CHARACTERS).collect();
        require_characters(text.len(), MIN_CHARACTERS)?;
        let LanguageModel { alphabet, design, network, .. } = model;
        let (tokens, properties) = (alphabet.encode(text.iter().copied()), properties::of(&text));
        let measure = |network: &Network| {
            let mut halves = [(); 2].map(|()| Correlations::new(design.layers * design.units));
            visit_cells(network, *design, &tokens, |place, cells| {
                halves[2 * place / text.len()].add(cells, properties[place]);
            })?;
            Ok::<_, Error>(halves)
        };
        let [first, second] = measure(network)?;
        let untrained = Network::new(*design, alphabet.token_count(), 0.0, &mut Init::xavier(0))?;
        let [_, untrained] = measure(&untrained)?;

        let rankings = Property::ALL.map(|property| {
            let all = 0..design.layers * design.units;
            let score = |cell| {
                let (layer, unit) = (cell / design.units, cell % design.units);
                let [first_half, second_half] =
                    [&first, &second].map(|half| half.correlation(cell, property));
                Some(CellScore { layer, unit, first_half: first_half?, second_half })
            };
            let mut cells: Vec<_> = all.clone().filter_map(score).collect();
            cells.sort_by(|a, b| b.first_half.abs().total_cmp(&a.first_half.abs()));
            let by_chance = all.filter_map(|cell| untrained.correlation(cell, property));
            Ranking { property, cells, untrained: by_chance.map(f64::abs).reduce(f64::max) }
        });
        Ok(Self { model, text, rankings })
    }

    /// One for each of [`Property::ALL`].
    pub fn rankings(&self) -> &[Ranking; 4] {
        &self.rankings
    }

    /// How many characters were analysed.
    pub fn characters(&self) -> usize {
        self.text.len()
    }
}

/// Calls `visit` with each character's place, and the value of every cell there, layer after layer.
fn visit_cells(
    network: &Network,
    design: Design,
    tokens: &[Token],
    mut visit: impl FnMut(usize, &[f32]) + Send,
) -> Result<(), Error> {
    let (lanes, mut state) = (Lanes::over(tokens.len()), None);
    on_threads(|| {
        for step in 0..lanes.steps {
            let inputs = lanes.tokens(tokens, step..step + 1);
            network.read(&inputs, lanes.count, &mut state, &mut Pass::inference())?;
            let Some(state) = &state else { continue };
            let values = values(state, design.kind)?;
            let rows = values.values().chunks(design.layers * design.units);
            // The first token is the line break that comes before every text.
            let inside = |(place, _): &(usize, _)| (1..tokens.len()).contains(place);
            for (place, cells) in lanes.places(step..step + 1).zip(rows).filter(inside) {
                visit(place - 1, cells);
            }
        }
        Ok(())
    })
}

/// From a state, which is [layer, h or c, lane, unit], to the cells' values with the lane first.
fn values(state: &Tensor, kind: Kind) -> Result<Tensor, mercer_nn::TensorError> {
    let values = match kind {
        Kind::Lstm => state.select(1, &[1])?.activate(mercer_nn::Activation::Tanh)?,
        Kind::Rnn | Kind::Gru => state.clone(),
    };
    values.permute(&[2, 0, 1, 3])
}
