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
    /// ‖x − z‖². Sparse points, whose columns must rise, get it from ‖x‖² + ‖z‖² − 2x·z unless
    /// they are [`CLOSE`](Self::CLOSE).
    SquaredDistance,
    /// x·z, for dense points whose bits are 16-bit integers up to ±[`LARGEST_INTEGER`](Self::LARGEST_INTEGER).
    IntegerDot,
    /// x·z, for dense points whose bytes are integers from −128 to 127, each plus
    /// [`ZERO_BYTE`](Self::ZERO_BYTE).
    ByteDot,
    /// x·z for [indicators](crate::Points::indicators), under [`Curve::Exp2`] alone. The offsets
    /// and the products must all be far inside the range of exponents, and no product may pass
    /// [`LARGEST_OVERLAP`](Self::LARGEST_OVERLAP).
    Overlap,
}

impl Product {
    /// Larger integers could overflow a sum.
    pub const LARGEST_INTEGER: i16 = 2047;
    /// The byte that stands for 0.
    pub const ZERO_BYTE: u8 = 128;
    /// An overlap is counted in a byte.
    pub const LARGEST_OVERLAP: u8 = u8::MAX;
    /// Under this share of ‖x‖² + ‖z‖², a squared distance comes from differences.
    pub const CLOSE: f64 = 1.0 / 256.0;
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
    /// exp(−s), with s = √t.
    Laplace,
    /// (1 + s + s²/3)·exp(−s), with s = √t.
    Matern,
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
