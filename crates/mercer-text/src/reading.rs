//! Reading a whole text once. A long one is cut into lanes that are read side by side, each from a
//! state of 0, since a product on one row leaves the processor waiting for memory.

use std::ops::Range;

use mercer_nn::{Error, Pass, Tensor};

use crate::Alphabet;
use crate::alphabet::Token;
use crate::network::Network;

const MOST_LANES: usize = 16;
/// Long enough that starting with no context costs under a thousandth of a nat a character.
const LEAST_LANE: usize = 8192;
/// Steps at a time, which bounds the memory.
const WINDOW: usize = 64;

/// How the places of a text are dealt to lanes.
#[derive(Clone, Copy)]
pub(crate) struct Lanes {
    pub(crate) count: usize,
    pub(crate) steps: usize,
}

impl Lanes {
    pub(crate) fn over(places: usize) -> Self {
        let count = (places / LEAST_LANE).clamp(1, MOST_LANES);
        Self { count, steps: places.div_ceil(count) }
    }

    /// The places of some steps, as [step, lane]. The last lane may run past the end.
    pub(crate) fn places(self, steps: Range<usize>) -> impl Iterator<Item = usize> {
        steps.flat_map(move |step| (0..self.count).map(move |lane| lane * self.steps + step))
    }

    /// The tokens at those places, with any token past the end.
    pub(crate) fn tokens(self, text: &[Token], steps: Range<usize>) -> Vec<usize> {
        self.places(steps).map(|place| text.get(place).map_or(0, |&token| token.into())).collect()
    }
}

/// The mean of −ln p over every token but the first.
pub(crate) fn loss(network: &Network, alphabet: &Alphabet, text: &[Token]) -> Result<f64, Error> {
    let mut state = None;
    let share = |window| share_of_loss(network, alphabet, text, window, &mut state);
    (0..windows(text)).map(share).sum()
}

/// How many windows it takes to read `text`.
pub(crate) fn windows(text: &[Token]) -> usize {
    Lanes::over(text.len().saturating_sub(1)).steps.div_ceil(WINDOW)
}

/// One window's share of that mean. `state` is carried from the window before.
pub(crate) fn share_of_loss(
    network: &Network,
    alphabet: &Alphabet,
    text: &[Token],
    window: usize,
    state: &mut Option<Tensor>,
) -> Result<f64, Error> {
    let (targets, pass) = (&text[1..], &mut Pass::inference());
    let lanes = Lanes::over(targets.len());
    let steps = window * WINDOW..lanes.steps.min((window + 1) * WINDOW);
    if window == 0 {
        *state = None;
    }
    let hidden = network.read(&lanes.tokens(text, steps.clone()), lanes.count, state, pass)?;
    let losses =
        network.scores(&hidden, pass)?.cross_entropy(&lanes.tokens(targets, steps.clone()))?;
    let cost = |(place, &loss): (usize, &f32)| {
        let is_unknown = *targets.get(place)? == alphabet.unknown();
        Some(f64::from(loss) + if is_unknown { alphabet.cost_of_unknown() } else { 0.0 })
    };
    Ok(lanes.places(steps).zip(losses.values()).filter_map(cost).sum::<f64>()
        / targets.len() as f64)
}
