use std::fmt;
use std::sync::LazyLock;

use pulp::{Simd, WithSimd};

#[derive(Clone, Copy, Debug)]
enum Token {
    #[cfg(target_arch = "x86_64")]
    Avx512(pulp::x86::V4),
    #[cfg(target_arch = "x86_64")]
    Avx2(pulp::x86::V3),
    #[cfg(target_arch = "aarch64")]
    Neon(pulp::aarch64::Neon),
    Portable,
    /// AVX-512's shapes in scalar code, so that any machine tests them.
    #[cfg(test)]
    Emulated512,
}

/// A set of vector instructions that this processor is known to have.
#[derive(Clone, Copy, Debug)]
pub struct InstructionSet(Token);

static CURRENT: LazyLock<InstructionSet> = LazyLock::new(|| {
    let available = InstructionSet::available();
    let wanted = std::env::var("MERCER_SIMD").unwrap_or_default();
    let named = available.iter().find(|set| set.to_string().eq_ignore_ascii_case(&wanted));
    *named.unwrap_or(&available[0])
});

impl InstructionSet {
    /// Scalar code, which any processor runs.
    pub const PORTABLE: Self = Self(Token::Portable);

    /// Those that this processor has, the widest first.
    pub fn available() -> Vec<Self> {
        let tokens = [
            #[cfg(target_arch = "x86_64")]
            pulp::x86::V4::try_new().map(Token::Avx512),
            #[cfg(target_arch = "x86_64")]
            pulp::x86::V3::try_new().map(Token::Avx2),
            #[cfg(target_arch = "aarch64")]
            pulp::aarch64::Neon::try_new().map(Token::Neon),
            Some(Token::Portable),
            #[cfg(test)]
            Some(Token::Emulated512),
        ];
        tokens.into_iter().flatten().map(Self).collect()
    }

    /// The widest, or the available one that the environment variable `MERCER_SIMD` names.
    #[inline]
    pub fn current() -> Self {
        *CURRENT
    }

    /// Whether dot products are quicker in 16-bit integers than in `f32`.
    pub fn is_quick_with_integers(self) -> bool {
        cfg!(target_arch = "x86_64") && !matches!(self.0, Token::Portable)
    }

    /// Whether those of bytes are quicker still: AVX-512 with VNNI.
    pub fn is_quick_with_bytes(self) -> bool {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Token::Avx512(_) => std::arch::is_x86_feature_detected!("avx512vnni"),
            _ => false,
        }
    }

    /// Runs `task`, compiled for this instruction set.
    #[inline]
    pub fn run<T: WithSimd>(self, task: T) -> T::Output {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Token::Avx512(simd) => Simd::vectorize(simd, task),
            #[cfg(target_arch = "x86_64")]
            Token::Avx2(simd) => Simd::vectorize(simd, task),
            #[cfg(target_arch = "aarch64")]
            Token::Neon(simd) => Simd::vectorize(simd, task),
            Token::Portable => Simd::vectorize(pulp::Scalar, task),
            #[cfg(test)]
            Token::Emulated512 => Simd::vectorize(pulp::Scalar512b, task),
        }
    }
}

/// Runs an `#[inline(always)]` closure of plain loops, for the compiler to vectorise with the
/// current instruction set.
#[inline]
pub fn vectorized<R>(work: impl FnOnce() -> R) -> R {
    InstructionSet::current().run(work)
}

/// Runs an `#[inline(always)]` closure as a function of its own, with the same instructions. The
/// compiler's time grows faster than a function's size, so a large task is cut up with this.
#[cfg(any(feature = "network", feature = "panel"))]
#[inline(never)]
pub(crate) fn outlined<S: Simd>(simd: S, work: impl FnOnce()) {
    simd.vectorize(work)
}

impl fmt::Display for InstructionSet {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self.0 {
            #[cfg(target_arch = "x86_64")]
            Token::Avx512(_) => "avx512",
            #[cfg(target_arch = "x86_64")]
            Token::Avx2(_) => "avx2",
            #[cfg(target_arch = "aarch64")]
            Token::Neon(_) => "neon",
            Token::Portable => "portable",
            #[cfg(test)]
            Token::Emulated512 => "emulated 512-bit",
        })
    }
}
