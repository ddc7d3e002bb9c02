//! Text generation, one character at a time. At the temperature T, a known character with the score s is
//! drawn with a probability in proportion to exp(s/T).

use mercer_nn::{Pass, Tensor};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::{Error, LanguageModel};

/// Steps of a prompt at a time, which bounds the memory.
const WINDOW: usize = 1024;

/// How to draw characters.
#[derive(Clone, Copy, Debug)]
pub struct Sampling {
    /// 1 draws from the model's own probabilities; lower is safer, and 0 always takes the likeliest.
    /// 0.8 by default.
    pub temperature: f64,
    /// Decides the draws.
    pub seed: u64,
}

impl Default for Sampling {
    fn default() -> Self {
        Self { temperature: 0.8, seed: 0 }
    }
}

/// The characters that a model writes, without end.
pub struct Sampler<'a> {
    model: &'a LanguageModel,
    temperature: f64,
    random: Xoshiro256PlusPlus,
    state: Option<Tensor>,
    /// The last token, which `state` has not read yet.
    unread: usize,
}

impl LanguageModel {
    /// Goes on from `prompt`, which may be empty, and is taken to start a line.
    #[doc(alias = "generate")]
    pub fn sample(&self, prompt: &str, sampling: Sampling) -> Result<Sampler<'_>, Error> {
        let Sampling { temperature, seed } = sampling;
        if !(0.0..f64::INFINITY).contains(&temperature) {
            let cause = format!("the temperature must be finite and at least 0, not {temperature}");
            return Err(Error::Setting(cause));
        }
        let mut tokens: Vec<_> =
            self.alphabet.encode(prompt.chars()).into_iter().map(usize::from).collect();
        let (unread, mut state) = (tokens.pop().unwrap_or_default(), None);
        for window in tokens.chunks(WINDOW) {
            self.network.read(window, 1, &mut state, &mut Pass::inference())?;
        }
        let random = Xoshiro256PlusPlus::seed_from_u64(seed);
        Ok(Sampler { model: self, temperature, random, state, unread })
    }
}

impl Sampler<'_> {
    fn generate(&mut self) -> Result<char, Error> {
        let (LanguageModel { alphabet, network, .. }, pass) = (self.model, &mut Pass::inference());
        let hidden = network.read(&[self.unread], 1, &mut self.state, pass)?;
        let scores = network.scores(&hidden, pass)?;
        self.unread = self.draw(&scores.values()[..alphabet.characters().len()]);
        Ok(alphabet.characters()[self.unread])
    }

    fn draw(&mut self, scores: &[f32]) -> usize {
        let places = 0..scores.len();
        let likeliest = places.max_by(|&a, &b| scores[a].total_cmp(&scores[b])).unwrap_or(0);
        if self.temperature == 0.0 {
            return likeliest;
        }
        let mut total = 0.0;
        let add = |&score: &f32| {
            total += (f64::from(score - scores[likeliest]) / self.temperature).exp();
            total
        };
        let sums: Vec<_> = scores.iter().map(add).collect();
        let mark = total * self.random.random::<f64>();
        sums.iter().position(|&sum| sum > mark).unwrap_or(likeliest)
    }
}

impl Iterator for Sampler<'_> {
    type Item = Result<char, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.generate())
    }
}
