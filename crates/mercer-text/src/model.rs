//! A trained model, and its file.

use mercer_nn::{Module, Status, Tensor, on_threads, rebuild};
use mercer_store::Section;

use crate::error::require_characters;
use crate::network::Network;
use crate::{Alphabet, Design, Error, reading};

const SECTION: Section = Section::required("text", 1);

/// Gives a probability to each character that could follow a text.
pub struct LanguageModel {
    pub(crate) alphabet: Alphabet,
    pub(crate) design: Design,
    pub(crate) network: Network,
    pub(crate) status: Status,
    pub(crate) validation_loss: Option<f64>,
}

/// Version 1 of the model file's section: the fields above, with the weights for the network.
type Saved = (Alphabet, Design, Vec<Tensor>, Status, Option<f64>);

impl LanguageModel {
    /// The characters that it can write.
    pub fn alphabet(&self) -> &Alphabet {
        &self.alphabet
    }

    /// Its shape.
    pub fn design(&self) -> Design {
        self.design
    }

    /// Its weights: `embedding`, `recurrent` and `output`, which `mercer_nn::weights::save` writes
    /// for PyTorch. The last token stands for all unknown characters.
    pub fn network(&self) -> &dyn Module {
        &self.network
    }

    /// Why its training stopped.
    pub fn status(&self) -> Status {
        self.status
    }

    /// Its loss on the text that training held out, if there was any and an epoch was finished.
    pub fn validation_loss(&self) -> Option<f64> {
        self.validation_loss
    }

    /// The mean of −ln p over a text's characters, in nats. The probabilities of all of Unicode sum
    /// to 1, so the loss is finite, and can be compared between alphabets.
    #[doc(alias = "cross_entropy")]
    pub fn loss(&self, text: &str) -> Result<f64, Error> {
        require_characters(text.len(), 1)?;
        let tokens = self.alphabet.encode(text.chars());
        Ok(on_threads(|| reading::loss(&self.network, &self.alphabet, &tokens))?)
    }

    mercer_store::section_methods!(SECTION);

    fn saved(&self) -> Saved {
        let weights = self.network.snapshot();
        (self.alphabet.clone(), self.design, weights, self.status, self.validation_loss)
    }

    fn restored(saved: Saved) -> Result<Self, Error> {
        let (alphabet, design, weights, status, validation_loss) = saved;
        let network =
            rebuild(&weights, |init| Network::new(design, alphabet.token_count(), 0.0, init))?;
        Ok(Self { alphabet, design, network, status, validation_loss })
    }
}
