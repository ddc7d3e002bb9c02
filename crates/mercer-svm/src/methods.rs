//! The public methods that the models have in common.

/// The methods of every model, and its `Predictor`, given its field of `Machines`.
macro_rules! model_methods {
    ($model:ident<K $(, $label:ident)?>.$machines:ident => $target:ty) => {
        impl<K: Kernel $(, $label: PartialOrd + Clone)?> $model<K $(, $label)?> {
            /// f(x) at each row, in double precision. A classifier has one for each pair of
            /// classes, one row after another, and a positive one means the pair's later class.
            #[doc(alias("decision_function", "score_samples"))]
            pub fn scores<'a>(&self, x: impl IntoMatrix<'a>) -> Result<Vec<f64>> {
                self.$machines.scores(rows(x)?.view())
            }

            /// The kernel.
            pub fn kernel(&self) -> &K {
                self.$machines.functions.kernel()
            }

            /// The training rows that are support vectors, in ascending order.
            pub fn support(&self) -> &[usize] {
                &self.$machines.support
            }

            /// Those rows' values. With a precomputed kernel, only their numbers.
            pub fn support_vectors(&self) -> MatrixView<'_> {
                self.$machines.functions.centres()
            }

            mercer_estimator::file_methods!();
        }

        mercer_estimator::impl_predictor!(
            [K: Kernel $(, $label: PartialOrd + Clone)?] $model<K $(, $label)?> => $target, $crate::Error
        );
    };
}
pub(crate) use model_methods;

/// The methods of a model whose field `machine` is one function.
macro_rules! function_methods {
    () => {
        /// β of each support vector: α − α* in a regression. For one class it is α, which is at most
        /// its row's weight and sums to ν of all the weights.
        #[doc(alias = "dual_coef")]
        pub fn coefficients(&self) -> &[f64] {
            self.machine.coefficients(0)
        }

        /// The intercept b, which the papers on one class call −ρ.
        #[doc(alias = "intercept")]
        pub fn bias(&self) -> f64 {
            self.machine.biases[0]
        }

        /// For a linear kernel, w as (column, value), without its zeros.
        #[doc(alias = "coef")]
        pub fn weights(&self) -> Option<Vec<(usize, f64)>> {
            self.machine.functions.weights(0)
        }
    };
}
pub(crate) use function_methods;
