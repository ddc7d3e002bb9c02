//! The one shape that every fused kernel takes:
//!
//! ```text
//! value(x, z) = curve(slope · product(x, z) + offset(x) + offset(z))
//! ```

/// How two points become one number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Product {
    /// x·z.
    Dot,
    /// ‖x − z‖², for dense points only.
    SquaredDistance,
}

/// The function applied last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Curve {
    /// tⁿ.
    Power(u32),
    /// 2ᵗ, for t that is not far above 0.
    Exp2,
    /// tanh t.
    Tanh,
}

/// curve(slope · product(x, z) + offset(x) + offset(z)). The offsets belong to the [`Points`](crate::Points).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Formula {
    /// How two points become one number.
    pub product: Product,
    /// What that number is multiplied by.
    pub slope: f64,
    /// The function applied last.
    pub curve: Curve,
}
