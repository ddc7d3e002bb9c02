//! What the three kinds of model share.

/// The methods and the `Predictor` of a model with a field `trained` and a method `predict`.
macro_rules! model {
    ($model:ident $(<$label:ident>)? => $target:ty) => {
        impl$(<$label>)? $model$(<$label>)? {
            /// Its coefficients and intercepts: one function, or with over two classes one a class.
            #[doc(alias("coef", "intercept"))]
            pub fn functions(&self) -> &$crate::Functions {
                &self.trained.functions
            }

            /// Drops the multipliers, which only [`certify`](Self::certify) reads, so that the
            /// model's size does not follow the rows. The gap is then still true, but may be far wider.
            pub fn without_multipliers(mut self) -> Self {
                self.trained.multipliers.fill(None);
                self
            }

            mercer_estimator::file_methods!();
        }

        mercer_estimator::impl_predictor!(
            [$($label: PartialOrd + Clone)?] $model$(<$label>)? => $target, Error
        );
    };
}
pub(crate) use model;
