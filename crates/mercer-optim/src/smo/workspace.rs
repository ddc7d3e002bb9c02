//! The solver's large memory, which one problem hands on to the next.

use std::alloc::{Layout, handle_alloc_error};

use memmap2::MmapMut;
use mercer_linalg::Real;

/// Memory that one problem after another can use, which spares the system mapping it anew.
#[derive(Debug, Default)]
pub struct Workspace {
    pub(super) block: Pages,
    pub(super) rows: Vec<Pages>,
}

/// Memory straight from the system, which only backs what is written.
#[derive(Debug, Default)]
pub struct Pages(Option<MmapMut>);

impl Pages {
    /// Makes sure of `bytes`. Growing loses the content.
    pub fn reserve(&mut self, bytes: usize) {
        if self.bytes() < bytes {
            self.0 = None;
            let len = bytes.div_ceil(size_of::<f64>());
            let layout = Layout::array::<f64>(len).expect("the memory limit bounds it");
            let pages =
                MmapMut::map_anon(layout.size()).unwrap_or_else(|_| handle_alloc_error(layout));
            // A fault for every small page would take a tenth of a fit. The system may refuse.
            #[cfg(target_os = "linux")]
            let _ = pages.advise(memmap2::Advice::HugePage);
            self.0 = Some(pages);
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.0.as_deref().map_or(0, <[u8]>::len)
    }

    /// All of it, as numbers.
    #[inline]
    pub fn values<T: Real>(&self) -> &[T] {
        self.0.as_deref().map(bytemuck::cast_slice).unwrap_or_default()
    }

    /// The same, to write to.
    pub fn values_mut<T: Real>(&mut self) -> &mut [T] {
        self.0.as_deref_mut().map(bytemuck::cast_slice_mut).unwrap_or_default()
    }
}
