//! What a user may choose, and the defaults that suit a text. They were set on a million characters,
//! and each follows a power of m, the millions that there are to train on.

use mercer_nn::{Oversight, require_within};

use crate::{Corpus, Design, Error, Kind};

/// How to train a model. What is `None` is chosen to suit the text.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// An LSTM by default.
    pub kind: Kind,
    /// From 1 to 8. By default 2, or 1 under half a million characters.
    pub layers: Option<usize>,
    /// The cells in each layer, up to 2,048. By default every kind gets about as many weights.
    pub units: Option<usize>,
    /// Passes over the text. By default 3/√m, from 1 to 200.
    pub epochs: Option<usize>,
    /// How many places in the text are read side by side.
    pub batch_size: Option<usize>,
    /// How many characters the gradient goes back through. 48 by default.
    pub window: Option<usize>,
    /// AdamW's peak rate.
    pub rate: Option<f64>,
    /// The share that is dropped of each layer's output. By default it grows with the epochs.
    pub dropout: Option<f64>,
    /// AdamW's. By default a weight that is not needed fades in about an epoch and a half.
    pub weight_decay: Option<f64>,
    /// Decides the first weights and dropout.
    pub seed: u64,
    /// The network and a batch must fit in its limit on memory.
    pub oversight: Oversight,
}

/// Settings that are all chosen and checked.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plan {
    pub(crate) design: Design,
    pub(crate) lanes: usize,
    pub(crate) window: usize,
    /// In each epoch.
    pub(crate) steps: usize,
    pub(crate) epochs: usize,
    pub(crate) rate: f64,
    pub(crate) dropout: f64,
    pub(crate) weight_decay: f64,
}

impl Settings {
    pub(crate) fn plan(&self, corpus: &Corpus) -> Result<Plan, Error> {
        let (characters, tokens) = (corpus.training_characters(), corpus.alphabet.token_count());
        let millions = characters as f64 / 1e6;
        let design = self.design(millions, tokens)?;

        let lanes = self.batch_size.unwrap_or(nearest(4, 24.0 * millions.powf(0.25)).min(48));
        let window = self.window.unwrap_or(48);
        let epochs = self.epochs.unwrap_or(nearest(1, 3.0 / millions.sqrt()).min(200));
        require_within("the batch size", lanes, 1..=4096)?;
        require_within("the window", window, 1..=4096)?;
        require_within("the epochs", epochs, 1..=1_000_000)?;
        let steps = characters.div_ceil(lanes * window);

        // A step changes the state more where no gates damp it, or where the layer is wide.
        let usual_rate = if self.kind == Kind::Rnn { 0.004 } else { 0.008 };
        let rate = self.rate.unwrap_or(usual_rate * (256.0 / design.units as f64).sqrt().min(1.0));
        let dropout = self.dropout.unwrap_or(((epochs as f64 - 4.0) / 50.0).clamp(0.0, 0.25));
        let weight_decay = self.weight_decay.unwrap_or((0.7 / (rate * steps as f64)).min(0.2));
        require_within("the learning rate", rate, 1e-6..=1.0)?;
        require_within("the dropout", dropout, 0.0..=0.9)?;
        require_within("the weight decay", weight_decay, 0.0..=10.0)?;

        let plan = Plan { design, lanes, window, steps, epochs, rate, dropout, weight_decay };
        plan.require_memory(tokens, self.oversight.limits.memory).map(|()| plan)
    }

    fn design(&self, millions: f64, tokens: usize) -> Result<Design, Error> {
        let layers = self.layers.unwrap_or(if millions < 0.5 { 1 } else { 2 });
        let weights = 300_000.0 * millions.sqrt().min(4.0);
        // Each gate has a square matrix in every layer, and another between two layers.
        let matrices = self.kind.cell().gates() as f64 * (2.0 * layers as f64 - 1.0);
        let units = self.units.unwrap_or(nearest(8, (weights / matrices).sqrt()));
        let embedding = nearest(8, 4.0 * (tokens as f64).sqrt()).min(units);
        let design = Design { kind: self.kind, layers, units, embedding };
        design.check().map(|()| design)
    }
}

impl Plan {
    fn require_memory(&self, tokens: usize, limit: usize) -> Result<(), Error> {
        let Design { kind, layers, units, .. } = self.design;
        let [gates, layers, units, tokens, characters] =
            [kind.cell().gates(), layers, units, tokens, self.lanes * self.window]
                .map(|count| count as f64);
        // A weight has its gradient, two moments, a packed copy and the best epoch's.
        let for_weights = 6.0 * 2.0 * units * (layers * gates * units + tokens);
        let for_a_step = 3.0 * characters * (layers * (gates + 2.0) * units + tokens);
        let bytes = (for_weights + for_a_step) * size_of::<f32>() as f64;
        if bytes <= limit as f64 {
            return Ok(());
        }
        let (needed, limit) = ((bytes as u64).div_ceil(1 << 20), limit >> 20);
        let needs = format!("this network and batch need about {needed} MiB");
        Err(Error::Setting(format!("{needs}, past the memory limit of {limit} MiB")))
    }
}

/// The nearest multiple of `unit` above 0.
fn nearest(unit: usize, value: f64) -> usize {
    unit * ((value / unit as f64).round() as usize).max(1)
}
