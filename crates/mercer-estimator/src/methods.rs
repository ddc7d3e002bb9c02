//! The methods and trait impls that the model crates have in common, as macros.

/// The methods `fit` and `fit_weighted`, which then need no trait in scope, for settings with a
/// method `train(x, targets, weights)`: `fit_methods!(labels: L => Result<Fit<Model<L>>, Error>)`.
/// An unsupervised model leaves out the targets.
#[macro_export]
macro_rules! fit_methods {
    ($($targets:ident: $target:ty)? => $result:ty) => {
        $crate::weighted_methods! {
            /// Trains on the rows of `x`.
            fit,
            /// Trains with a sample weight for each row: 0 is as if absent, and 2 counts double.
            #[doc(alias = "sample_weight")]
            fit_weighted,
            train($($targets: $target)?) -> $result
        }
    };
}

/// The methods `certify` and `certify_weighted`, for a model with a method
/// `certify_rows(x, targets, weights)`. It is called as [`fit_methods!`] is.
#[macro_export]
macro_rules! certify_methods {
    ($($targets:ident: $target:ty)? => $result:ty) => {
        $crate::weighted_methods! {
            /// Recomputes the certificate from the model and its training data. No solver takes
            /// part. A kernel is computed by its definition in plain `f64`, which is slow.
            certify,
            /// The same, for a model trained with sample weights.
            certify_weighted,
            certify_rows($($targets: $target)?) -> $result
        }
    };
}

/// Two methods that convert their input for `$inner`. The first gives every row the weight 1.
#[doc(hidden)]
#[macro_export]
macro_rules! weighted_methods {
    (
        $(#[$plain_doc:meta])* $plain:ident,
        $(#[$weighted_doc:meta])* $weighted:ident,
        $inner:ident($($targets:ident: $target:ty)?) -> $result:ty
    ) => {
        $(#[$plain_doc])*
        pub fn $plain<'a>(
            &self,
            x: impl $crate::IntoMatrix<'a>,
            $($targets: &(impl $crate::AsVector<$target> + ?Sized),)?
        ) -> $result {
            let x = $crate::input::rows(x)?;
            self.$inner(x.view(), $(&$targets.as_vector(),)? &vec![1.0; x.view().rows()])
        }

        $(#[$weighted_doc])*
        pub fn $weighted<'a>(
            &self,
            x: impl $crate::IntoMatrix<'a>,
            $($targets: &(impl $crate::AsVector<$target> + ?Sized),)?
            weights: &(impl $crate::AsVector<f64> + ?Sized),
        ) -> $result {
            let x = $crate::input::rows(x)?;
            self.$inner(x.view(), $(&$targets.as_vector(),)? &weights.as_vector())
        }
    };
}

/// The builder methods for a field `weighting` over labels of type `L`.
#[macro_export]
macro_rules! class_weight_setters {
    () => {
        /// Multiplies the weights of one class's rows, and so their C if the model has one.
        pub fn class_weight(mut self, label: L, weight: f64) -> Self {
            self.weighting.set(label, weight);
            self
        }

        /// Multiplies each class's weights so that all classes weigh the same in total.
        pub fn balanced(mut self) -> Self {
            self.weighting.is_balanced = true;
            self
        }
    };
}

/// [`Estimator`](crate::Estimator), for settings with a method `train`:
/// `impl_estimator!([generics] Settings: Task, Target => Model, Report)`.
#[macro_export]
macro_rules! impl_estimator {
    ([$($generics:tt)*] $settings:ty: $task:ty, $target:ty => $model:ty, $report:ty) => {
        impl<$($generics)*> $crate::Estimator<$target> for $settings {
            type Task = $task;
            type Model = $model;
            type Report = $report;
            type Error = <$model as $crate::Predictor>::Error;

            fn fit_view(&self, x: $crate::MatrixView<'_>, y: &[$target], weights: &[f64])
            -> $crate::FitResult<Self, $target> {
                self.train(x, y, weights).map(Into::into)
            }
        }
    };
}

/// [`Predictor`](crate::Predictor), for a model with its own method `predict`:
/// `impl_predictor!([generics] Model => Target, Error)`.
#[macro_export]
macro_rules! impl_predictor {
    ([$($generics:tt)*] $model:ty => $target:ty, $error:ty) => {
        impl<$($generics)*> $crate::Predictor for $model {
            type Target = $target;
            type Error = $error;

            fn predict_view(&self, x: $crate::MatrixView<'_>)
            -> std::result::Result<Vec<$target>, $error> {
                self.predict(x)
            }
        }
    };
}
