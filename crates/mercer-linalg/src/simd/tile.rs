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
        Self {
            register_lanes: Vector::<S, T>::LANES,
            tile_registers: if has_32_registers { 4 } else { 2 },
        }
    }
}

/// Defines `$name(set, task)`, which runs a task in either precision through code that is compiled
/// here, once. Reached through generic code alone, it would be compiled in every crate that uses it.
macro_rules! precompiled {
    ($name:ident, $task:ident) => {
        fn $name<T: $crate::Real>(set: $crate::InstructionSet, task: $task<'_, T>) {
            use std::any::TypeId;
            use std::mem::{ManuallyDrop, transmute_copy};

            #[inline(never)]
            fn single(set: $crate::InstructionSet, task: $task<'_, f32>) {
                set.run(task);
            }
            #[inline(never)]
            fn double(set: $crate::InstructionSet, task: $task<'_, f64>) {
                set.run(task);
            }
            let task = ManuallyDrop::new(task);
            if TypeId::of::<T>() == TypeId::of::<f32>() {
                // SAFETY: the two types are the same, and the original is not used again.
                return single(set, unsafe { transmute_copy(&task) });
            }
            assert!(TypeId::of::<T>() == TypeId::of::<f64>());
            // SAFETY: likewise.
            double(set, unsafe { transmute_copy(&task) });
        }
    };
}
pub(crate) use precompiled;
