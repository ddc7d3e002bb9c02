//! The kinds of model. A new one is a file here that defines its `KIND` and implements
//! [`Model`](crate::model::Model), and its name in the list below.

use crate::{Criterion, Kind};

macro_rules! kinds {
    ($($kind:ident),*) => {
        $(pub(crate) mod $kind;)*
        const ALL: &[Kind] = &[$($kind::KIND),*];
    };
}

kinds!(svm, nystrom, linear, perceptron, mlp, auto);

impl Kind {
    /// Every kind. The first is the default.
    pub const ALL: &'static [Self] = ALL;

    /// The kind with this name.
    pub fn named(name: &str) -> Option<Self> {
        ALL.iter().copied().find(|kind| kind.info.name == name)
    }

    /// Whether a plain fit cross-validates, and so needs no [`Tuner`](crate::Tuner) and gives
    /// [its own scores](crate::Pipeline::out_of_fold).
    pub fn cross_validates(&self) -> bool {
        self.info.criterion == Criterion::CrossValidation
    }
}

impl Default for Kind {
    fn default() -> Self {
        ALL[0]
    }
}
