//! `+`, `-`, `*` and `/`, with a tensor or a number on the right. Each gives a `Result`, since two
//! shapes may not fit: `((&x * &w)? + 1.0)?`.

use std::borrow::Borrow;
use std::ops::{Add, Div, Mul, Neg, Sub};

use crate::{Error, Float, Tensor};

macro_rules! operators {
    ($left:ty: $($operator:ident $method:ident),*) => {
        $(impl<T: Float, R: Borrow<Tensor<T>>> $operator<R> for $left {
            type Output = Result<Tensor<T>, Error>;

            fn $method(self, right: R) -> Self::Output {
                Tensor::$method(self.borrow(), right.borrow())
            }
        }

        impl<T: Float> $operator<f64> for $left {
            type Output = Result<Tensor<T>, Error>;

            fn $method(self, right: f64) -> Self::Output {
                Tensor::$method(self.borrow(), &Tensor::scalar(T::from_f64(right)))
            }
        })*

        impl<T: Float> Neg for $left {
            type Output = Result<Tensor<T>, Error>;

            fn neg(self) -> Self::Output {
                self.scale(-1.0)
            }
        }
    };
}
operators!(Tensor<T>: Add add, Sub sub, Mul mul, Div div);
operators!(&Tensor<T>: Add add, Sub sub, Mul mul, Div div);
