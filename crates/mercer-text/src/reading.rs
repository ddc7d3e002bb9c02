//! Reading a whole text once. A long one is cut into lanes that are read side by side, each from a
//! state of 0, since a product on one row leaves the processor waiting for memory.

use std::ops::Range;

use mercer_nn::Pass;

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
pub(crate) fn loss(
    network: &Network,
    alphabet: &Alphabet,
    text: &[Token],
) -> Result<f64, mercer_nn::Error> {
    let (targets, pass) = (&text[1..], &mut Pass::inference());
    let (lanes, mut state, mut sum) = (Lanes::over(targets.len()), None, 0.0);
    for first in (0..lanes.steps).step_by(WINDOW) {
        let steps = first..lanes.steps.min(first + WINDOW);
        let inputs = lanes.tokens(text, steps.clone());
        let hidden = network.read(&inputs, lanes.count, &mut state, pass)?;
        let scores = network.scores(&hidden, pass)?;
        let losses = scores.cross_entropy(&lanes.tokens(targets, steps.clone()))?;
        let inside = lanes.places(steps).zip(losses.values()).filter(|it| it.0 < targets.len());
        sum += inside.map(|(_, &loss)| f64::from(loss)).sum::<f64>();
    }
    let unknown = targets.iter().filter(|&&token| token == alphabet.unknown()).count();
    Ok((sum + unknown as f64 * alphabet.cost_of_unknown()) / targets.len() as f64)
}
