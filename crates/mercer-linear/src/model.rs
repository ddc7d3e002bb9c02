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
                self.trained.forget_multipliers();
                self
            }

            mercer_estimator::file_methods!();
        }

        impl$(<$label: PartialOrd + Clone>)? $crate::Predictor for $model$(<$label>)? {
            type Target = $target;
            type Error = Error;

            fn predict_view(&self, x: $crate::MatrixView<'_>) -> Result<Vec<$target>, Error> {
                self.predict(x)
            }
        }
    };
}
pub(crate) use model;
