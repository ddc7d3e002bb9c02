//! What the kernel panels and the networks' GEMM have in common.

use super::{InstructionSet, Real, Simd, Task, Vector};

/// The registers of an instruction set.
#[derive(Clone, Copy)]
pub(crate) struct TileShape {
    pub(crate) register_lanes: usize,
    /// How many registers wide a dense tile is.
    pub(crate) tile_registers: usize,
}

impl TileShape {
    pub(crate) fn of<T: Real>(set: InstructionSet) -> Self {
        struct Ask<T>(T);
        impl<T: Real> Task for Ask<T> {
            type Output = TileShape;
            fn with_simd<S: Simd>(self, _: S) -> TileShape {
                TileShape::on::<S, T>()
            }
        }
        set.run(Ask(T::default()))
    }

    #[inline(always)]
    pub(crate) fn on<S: Simd, T: Real>() -> Self {
        let has_32_registers = S::REGISTER_COUNT >= 32 || S::F32_LANES == 16;
        let tile_registers = if has_32_registers { 4 } else { 2 };
        Self { register_lanes: Vector::<S, T>::LANES, tile_registers }
    }
}
