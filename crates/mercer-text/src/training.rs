//! Truncated backpropagation through time (Williams and Peng 1990).
//!
//! The text is a ring, with lanes spaced evenly round it. In each step every lane reads its next
//! window. Its state is carried on to the following one, but the gradient is not carried back.

use std::time::Instant;

use mercer_nn::{Adam, Init, Pass, Schedule, Tensor, Trainer, loss};

use crate::alphabet::Token;
use crate::network::Network;
use crate::settings::Plan;
use crate::{Corpus, Error, Fit, LanguageModel, Report, Settings, nn, reading};

/// A lane's state goes back to 0 after so many windows, since that is where every use starts.
const WINDOWS_REMEMBERED: usize = 64;

impl Settings {
    /// Trains a model on the current rayon pool, and keeps the epoch that does best on the held-out
    /// text. Losses are in nats a character.
    pub fn fit(&self, corpus: &Corpus) -> Result<Fit<LanguageModel, Report>, Error> {
        let start = Instant::now();
        let (plan, init) = (self.plan(corpus)?, &mut Init::xavier(self.seed));
        let Corpus { alphabet, training, held_out } = corpus;
        let network = Network::new(plan.design, alphabet.token_count(), plan.dropout, init)?;
        network.set_prior(training)?;

        // To the trainer, each lane of a step is a row, so it can time a few lanes before it risks a
        // whole step. Each window of the held-out text is a batch as well.
        let (windows, training_rows) = (reading::windows(held_out), plan.steps * plan.lanes);
        let rows = training_rows + windows * plan.lanes;
        let warm_up = (plan.steps.saturating_mul(plan.epochs) as u64 / 50).min(200);
        let rule = Adam { betas: [0.9, 0.99], ..Adam::decoupled(plan.weight_decay) };
        let trainer = Trainer::new(rule, Schedule { warm_up, ..plan.rate.into() })
            .annealed()
            .clip(1.0)
            .epochs(plan.epochs)
            .batch_size(plan.lanes)
            .validation_rows((training_rows..rows).collect())
            .seed(self.seed)
            .oversight(self.oversight.after(start.elapsed()));
        let mut held_out_state = None;
        let mut ring = Ring::new(training, plan);
        let report = trainer.fit(&network, rows, |batch, pass| match pass.is_training {
            true => ring.next_loss(&network, pass),
            false if batch[0] >= training_rows => {
                let (window, state) =
                    ((batch[0] - training_rows) / plan.lanes, &mut held_out_state);
                let share = reading::share_of_loss(&network, alphabet, held_out, window, state)?;
                Ok(Tensor::scalar((share * windows as f64) as f32))
            }
            // The trainer's timing, and its check that the weights are sound, must not move the lanes.
            false => {
                Ring::new(training, Plan { lanes: batch.len(), ..plan }).next_loss(&network, pass)
            }
        })?;

        let (alphabet, design) = (alphabet.clone(), plan.design);
        let (status, validation_loss) = (report.status, report.validation_loss());
        let model = LanguageModel { alphabet, design, network, status, validation_loss };
        Ok(Fit { model, report })
    }
}

struct Ring<'a> {
    text: &'a [Token],
    plan: Plan,
    windows_read: usize,
    state: Option<Tensor>,
}

impl<'a> Ring<'a> {
    fn new(text: &'a [Token], plan: Plan) -> Self {
        Self { text, plan, windows_read: 0, state: None }
    }

    /// Moves every lane on by a window, and returns the mean loss there.
    fn next_loss(&mut self, network: &Network, pass: &mut Pass) -> Result<Tensor, nn::Error> {
        let Plan { lanes, window, .. } = self.plan;
        let (length, first) = (self.text.len(), self.windows_read * window);
        let at = |step, lane| usize::from(self.text[(lane * length / lanes + step) % length]);
        let tokens: Vec<_> = (first..=first + window)
            .flat_map(|step| (0..lanes).map(move |lane| at(step, lane)))
            .collect();
        self.forget_in_turn();
        self.windows_read += 1;
        let hidden = network.read(&tokens[..window * lanes], lanes, &mut self.state, pass)?;
        loss::cross_entropy(&network.scores(&hidden, pass)?, &tokens[lanes..], None)
    }

    fn forget_in_turn(&mut self) {
        let Some(state) = &mut self.state else { return };
        let lanes = (0..self.plan.lanes).cycle();
        for (lane, cells) in lanes.zip(state.values_mut().chunks_mut(self.plan.design.units)) {
            if (self.windows_read + lane).is_multiple_of(WINDOWS_REMEMBERED) {
                cells.fill(0.0);
            }
        }
    }
}
